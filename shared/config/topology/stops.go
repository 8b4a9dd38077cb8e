package topology

// EnvStoppedAt holds when the server was last stopped on purpose, in RFC 3339. A deployment is never stopped, and has none.
const EnvStoppedAt = "SF_STOPPED_AT"
