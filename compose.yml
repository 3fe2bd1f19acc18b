# Footnote with PostgreSQL and SearXNG. docs/install.md says which three secrets to put in .env first.
services:
  footnote:
    build: .
    env_file: .env
    environment:
      # These win over .env, which may have been written for the host machine.
      HOST: 0.0.0.0
      PORT: "3000"
      FOOTNOTE_DATA_DIR: /data
      PUPPETEER_EXECUTABLE_PATH: /usr/local/bin/unsandboxed-headless-shell
      DATABASE_URL: postgres://footnote:${POSTGRES_PASSWORD}@postgres/footnote
      SEARXNG_BASE_URL: http://searxng:8080
      FOOTNOTE_WEB_TOKEN: ${FOOTNOTE_WEB_TOKEN:?Set FOOTNOTE_WEB_TOKEN in .env}
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - footnote:/data
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      postgres:
        condition: service_healthy
      searxng:
        condition: service_started
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: footnote
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it first sets itself up, the server answers on its socket and then restarts.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=footnote]
      interval: 5s
      retries: 12
    restart: unless-stopped

  searxng:
    image: searxng/searxng:latest
    environment:
      SEARXNG_SECRET: ${SEARXNG_SECRET:?Set SEARXNG_SECRET in .env}
    volumes:
      - ./docker/searxng.yml:/etc/searxng/settings.yml:ro
    restart: unless-stopped

volumes:
  footnote:
  postgres:
