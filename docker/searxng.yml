# The secret key comes from SEARXNG_SECRET.
use_default_settings: true

server:
  # Only Footnote can reach this instance, and the limiter would take it for a bot.
  limiter: false

search:
  formats:
    - html
    - json

# The default engines are often suspended for too many requests, so these stand beside them.
engines:
  - name: bing
    disabled: false
  - name: mojeek
    disabled: false
