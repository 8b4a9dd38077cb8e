package iam

import (
	"encoding/json"
	"io"
	"sync"

	"selenium-flow/local/emulator/cloud"
)

// Log writes each distinct Access once, as a line of JSON.
type Log struct {
	to io.Writer

	mu   sync.Mutex
	seen map[string]bool
	err  error
}

// NewLog writes to to.
func NewLog(to io.Writer) *Log { return &Log{to: to, seen: map[string]bool{}} }

// Add records what a call needs.
func (l *Log) Add(call cloud.Call) {
	for _, access := range accesses(call) {
		line, _ := json.Marshal(access) // Strings cannot fail to marshal.
		l.mu.Lock()
		if l.err == nil && !l.seen[string(line)] {
			l.seen[string(line)] = true
			_, l.err = l.to.Write(append(line, '\n'))
		}
		l.mu.Unlock()
	}
}

// Err is the first write that failed.
func (l *Log) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}
