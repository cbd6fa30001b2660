// Sends a form that holds files with a progress bar, and a way to stop.

const { limit, refusal } = document.currentScript.dataset;

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function megabytes(bytes) {
  return `${(bytes / 1e6).toLocaleString("en", { maximumFractionDigits: 1 })} MB`;
}

function showPage(html) {
  const main = new DOMParser().parseFromString(html, "text/html").querySelector("main");
  if (main) document.querySelector("main").replaceWith(main);
  return Boolean(main);
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const files = [...form.querySelectorAll("[type=file]")].flatMap((field) => [...field.files]);
  if (event.defaultPrevented || !files.length || submitter?.formNoValidate) return;
  event.preventDefault();
  const body = new FormData(form, submitter);
  form.querySelector(".upload")?.remove();
  const box = form.appendChild(element("div", { className: "upload job" }));
  const fail = (textContent) => {
    box.replaceChildren(element("p", { className: "notice error", role: "alert", textContent }));
  };
  if (files.reduce((sum, file) => sum + file.size, 0) > Number(limit)) return fail(refusal);

  const status = element("p", { role: "status", textContent: "Uploading …" });
  const bar = element("progress", { value: 0, ariaLabel: "Uploaded" });
  const stop = element("button", { type: "button", className: "small", textContent: "Cancel" });
  box.append(status, bar, stop);
  const request = new XMLHttpRequest();
  stop.onclick = () => request.abort();
  request.upload.onprogress = ({ loaded, total }) => {
    bar.value = loaded / total;
    status.textContent = loaded < total ? `${megabytes(loaded)} of ${megabytes(total)} …` : "Checking the file …";
  };
  request.onload = () => {
    const next = request.getResponseHeader("Location");
    if (next) location.assign(next);
    else if (!showPage(request.responseText)) fail(`The server refused the upload (${request.status}).`);
  };
  request.onerror = () => fail("The upload broke off. Check the connection, and try again.");
  request.onabort = () => box.remove();
  request.onloadend = () => {
    delete form.dataset.sent;
    if (submitter) submitter.disabled = false;
  };
  if (submitter) submitter.disabled = true;
  request.open("POST", form.getAttribute("action") ?? location.href);
  request.setRequestHeader("X-Upload", "1");
  request.send(body);
});
