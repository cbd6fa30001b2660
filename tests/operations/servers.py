"""Real servers on loopback that a test may kill."""

import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psycopg

from relatum_site.demo.client import wait_for
from tests.data import unavailable
from tests.site import free_port, started


def program(name):
    debian = map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *debian]))
    return found or unavailable(f"{name} is not on PATH")


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
        return True
    return False


class Server(ExitStack):
    def __init__(self, arguments, *, is_up, url=None, **options):
        super().__init__()
        self.arguments, self.is_up, self.url = arguments, is_up, url
        self.options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options}

    def start(self):
        self.process = self.enter_context(started(*self.arguments, **self.options))
        wait_for(lambda: self.process.poll() is not None or self.is_up(), seconds=90)
        assert self.process.poll() is None, f"{self.arguments[0]} did not start"
        return self

    def kill(self):
        """With its children, which PostgreSQL puts in groups of their own."""
        os.kill(self.process.pid, signal.SIGSTOP)
        listing = subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True)
        for pid in (*map(int, listing.stdout.split()), self.process.pid):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.process.wait()


@contextmanager
def postgresql():
    port, user = free_port(), "nobody" if os.geteuid() == 0 else None  # It refuses to be root.
    url = f"postgres://relatum@127.0.0.1:{port}/postgres"

    def is_up():
        with suppress(psycopg.OperationalError), psycopg.connect(url):
            return True

    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        setup = [program("initdb"), "-D", folder, "-U", "relatum", "-A", "trust", "--no-sync"]
        setup += ["--encoding=UTF8", "--locale=C"]
        subprocess.run(setup, user=user, cwd=folder, check=True, capture_output=True)
        arguments = [program("postgres"), "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", ""]
        with Server(arguments, is_up=is_up, url=url, user=user, cwd=folder) as server:
            yield server.start()
            server.process.send_signal(signal.SIGQUIT)


@contextmanager
def redis():
    """It keeps nothing on disk, so killing it loses every message."""
    port = free_port()
    arguments = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
    url = f"redis://127.0.0.1:{port}/0"
    with Server(arguments, is_up=lambda: is_listening(port), url=url) as server:
        yield server.start()


@contextmanager
def seaweedfs(folder):
    """An S3 server with the bucket `relatum`. Its `environment` points a site to it."""
    import boto3

    key = {"accessKey": "test", "secretKey": "a secret for tests"}
    everything = ["Admin", "Read", "Write", "List"]
    identity = {"name": "test", "credentials": [key], "actions": everything}
    folder.mkdir()
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    arguments = [program("weed"), "server", f"-dir={folder}", "-ip=127.0.0.1", "-s3"]
    arguments += ["-ip.bind=127.0.0.1", f"-s3.config={folder}/s3.json", "-s3.port.iceberg=0"]
    arguments += ["-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-volume.max=20"]
    arguments += ["-volume.minFreeSpace=200MiB", "-volume.preStopSeconds=0"]
    with ExitStack() as held:  # All at once, so that they differ.
        listeners = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(8)]
        ports = [listener.getsockname()[1] for listener in listeners]
    for at, part in enumerate(("s3", "master", "volume", "filer")):
        arguments += [f"-{part}.port={ports[at]}", f"-{part}.port.grpc={ports[at + 4]}"]
    url = f"http://127.0.0.1:{ports[0]}"
    with Server(arguments, is_up=lambda: is_listening(ports[0]), url=url, cwd=folder) as server:
        server.start()
        server.environment = {
            "RELATUM_STORAGE_URL": "s3://relatum/site",
            "AWS_ENDPOINT_URL": url,
            "AWS_ACCESS_KEY_ID": key["accessKey"],
            "AWS_SECRET_ACCESS_KEY": key["secretKey"],
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        client = boto3.client(
            "s3",
            endpoint_url=url,
            region_name="us-east-1",
            aws_access_key_id=key["accessKey"],
            aws_secret_access_key=key["secretKey"],
        )
        client.create_bucket(Bucket="relatum")
        server.keys = lambda: [
            entry["Key"] for entry in client.list_objects_v2(Bucket="relatum").get("Contents", [])
        ]
        yield server
        server.process.kill()


@contextmanager
def small_disk(folder, megabytes):
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
    as_root = ["sudo", "-n"] if os.geteuid() and os.environ.get("CI") == "true" else []
    if subprocess.run([*as_root, *mount], capture_output=True).returncode:
        unavailable("a small disk to fill can be mounted only by root, on Linux")
    try:
        yield folder
    finally:
        subprocess.run([*as_root, "umount", "--lazy", folder], check=True)
