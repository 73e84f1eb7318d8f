# Neo4j and the API. docs/operations.md has the steps.

x-whytree: &whytree
  # The API trains too, for the page's "Load and train".
  build: { context: ., args: [PIP_INDEX_URL] }
  depends_on:
    neo4j: { condition: service_healthy }
  environment:
    NEO4J_URI: bolt://neo4j:7687
    NEO4J_USERNAME: neo4j
    NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD in .env}
    WHYTREE_READ_KEYS: ${WHYTREE_READ_KEYS:-}
    WHYTREE_WRITE_KEYS: ${WHYTREE_WRITE_KEYS:?Set WHYTREE_WRITE_KEYS in .env}
    WHYTREE_WIDGET_SECRETS: ${WHYTREE_WIDGET_SECRETS:-}
    WHYTREE_ALLOWED_HOSTS: ${WHYTREE_ALLOWED_HOSTS:-}
    WHYTREE_ALLOWED_ORIGINS: ${WHYTREE_ALLOWED_ORIGINS:-}
    WHYTREE_BROWSER_URL: http://localhost:7474/browser/
    # Mirrors, passed on only where they are set.
    WHYTREE_MAVEN_URL:
    HF_ENDPOINT:
    HTTPS_PROXY:
    NO_PROXY:
  volumes:
    - workspace:/workspace
    - cache:/home/whytree/.cache
    - ./data:/data:ro

services:
  # Neo4j's image would restart for ever on a password that it cannot take, and may print it in its log.
  password-check:
    image: &neo4j-image ${NEO4J_IMAGE:-neo4j:5.26-community}
    environment:
      PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD in .env}
    entrypoint:
      - bash
      - -c
      - >-
        [[ $$PASSWORD =~ ^[^/@-][^/]{7,}$$ ]] || { echo >&2 "NEO4J_PASSWORD needs 8 characters or more,
        with no / in it and no - or @ first. openssl rand -hex 24 makes one."; exit 1; }

  neo4j:
    image: *neo4j-image
    depends_on:
      password-check: { condition: service_completed_successfully }
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD in .env}
      NEO4J_server_memory_heap_max__size: 1g
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_dbms_usage__report_enabled: "false"
    ports: ["127.0.0.1:7474:7474", "127.0.0.1:7687:7687"]
    volumes: ["graph:/data"]
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://localhost:7474"]
      interval: 5s
      start_period: 2m

  api:
    <<: *whytree
    restart: unless-stopped
    command: [serve, --host, 0.0.0.0, --workers, "2"]
    ports: ["127.0.0.1:8000:8000"]
    stop_grace_period: 35s
    # Not /health/ready, which fails until the first model is trained.
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://localhost:8000/health/live')"]
      interval: 10s
      start_period: 3m

  job:
    <<: *whytree
    profiles: [job]
    command: [train]

  train:
    <<: *whytree
    build: { context: ., args: { TORCH: "", PIP_INDEX_URL: null } }
    profiles: [gpu]
    command: [train, --device, cuda]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

volumes:
  graph:
  workspace:
  cache:
