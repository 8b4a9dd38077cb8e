package topology

const (
	// Assistant is the function that talks to models. The worker makes its tool calls, so it needs no way to a browser.
	Assistant = "assistant"
	// EnvAssistant holds its ARN.
	EnvAssistant = "SF_ASSISTANT"
)
