package topology

// EnvSecretsPrefix starts the Secrets Manager names of the operator's secrets.
const EnvSecretsPrefix = "SF_SECRETS_PREFIX"

// SecretsFolder ends that prefix, after the stack's name and a slash. The server's
// own secrets lie outside it.
const SecretsFolder = "secrets/"
