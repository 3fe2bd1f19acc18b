const refusal = (status: number, message: string, rest: object = {}) => ({
  status,
  error: { message, type: "invalid_request_error", param: null, code: null, ...rest },
});

/** How real servers turn a request down: their status, their codes and the telling part of their message. */
export const REFUSALS = {
  rate_limit: refusal(429, "Rate limit reached", { code: "rate_limit_exceeded" }),
  server_error: refusal(500, "The server had an error"),
  overflow: refusal(400, "Your input exceeds the context window of this model.", { code: "context_length_exceeded" }),
  openai_no_credit: refusal(429, "You have no credits remaining.", {
    type: "insufficient_quota",
    code: "credit_balance_exhausted",
  }),
  openai_spend_limit: refusal(429, "Your project has reached its limit.", { code: "project_spend_limit_exceeded" }),
  openai_no_access: refusal(403, "Project `proj_1` does not have access to model `gpt-5.4-mini`", {
    code: "model_not_found",
  }),
  openai_too_large: refusal(
    429,
    "Request too large for gpt-5.4-mini on tokens per min (TPM): Limit 30000, Requested 36055.",
    { code: "rate_limit_exceeded" },
  ),
  openai_region: refusal(403, "Country, region, or territory not supported", {
    code: "unsupported_country_region_territory",
  }),
  anthropic_no_credit: refusal(400, "Your credit balance is too low to access the Anthropic API."),
  anthropic_spend_limit: refusal(400, "You have reached your specified API usage limits."),
  azure_filter: refusal(400, "The response was filtered due to the prompt.", {
    param: "prompt",
    code: "content_filter",
  }),
  cerebras_rate_limit: refusal(429, "Tokens per minute limit exceeded - too many tokens processed.", {
    code: "token_quota_exceeded",
  }),
  openrouter_no_tools: refusal(404, "No endpoints found that support tool use.", { code: 404 }),
  openrouter_data_policy: refusal(404, "No endpoints found matching your data policy.", { code: 404 }),
  unexplained: refusal(400, "Provider returned error"),
};
