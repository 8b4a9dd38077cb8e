// Package text holds the rules for text that users bring: encodings, YAML, names and templates.
package text
