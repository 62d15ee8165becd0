FROM python:3.12-slim

WORKDIR /src
COPY pyproject.toml constraints.txt README.md ./
COPY core core
COPY dashboard dashboard
COPY db db
RUN pip install --no-cache-dir --constraint constraints.txt ".[cluster]"

RUN useradd --create-home --uid 10001 radrisk && install -d -o radrisk -g radrisk -m 700 /data
USER 10001
WORKDIR /home/radrisk
ENV RADRISK_HOME=/data
VOLUME /data

# Publish this to the host's loopback only: docker run -p 127.0.0.1:8501:8501 ...
EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8501); c.request('GET', '/_stcore/health'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["radrisk", "serve", "--host", "0.0.0.0", "--behind-proxy", "--no-browser"]
