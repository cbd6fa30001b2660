FROM python:3.11-slim
ENV RELATUM_DATA_DIR=/data NLTK_DATA=/usr/local/share/nltk_data RELATUM_LOG=json

COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.txt '/source[s3]' \
    && relatum fetch wordnet \
    && rm -rf /source /data \
    && useradd --create-home --uid 1000 relatum \
    && install --directory --owner relatum --mode 700 /data

USER relatum
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["relatum"]
CMD ["serve", "--host", "0.0.0.0"]
