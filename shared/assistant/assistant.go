// Package assistant lets an operator ask for work in words. The admin function keeps each chat and the team of
// agents, the assistant function runs an agent against a model, and the worker makes each toolcall.
package assistant
