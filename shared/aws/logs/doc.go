// Package logs holds a call's log line and its metrics.
package logs
