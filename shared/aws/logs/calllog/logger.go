package calllog

import (
	"context"
	"io"
	"log/slog"
	"sync/atomic"
)

// NewLogger writes JSON lines that carry the request id of the invocation during
// which they were written.
func NewLogger(w io.Writer, level slog.Leveler) *slog.Logger {
	return slog.New(identified{slog.NewJSONHandler(w, &slog.HandlerOptions{Level: level})})
}

// current is the id of the latest invocation. Lambda gives a process one at a time.
var current atomic.Value

// Invoked notes that an invocation has begun, so that a line logged without its
// context, as a library's may be, still gets its id.
func Invoked(ctx context.Context) { current.Store(RequestID(ctx)) }

const requestIDKey = "request_id"

type identified struct{ slog.Handler }

func (h identified) Handle(ctx context.Context, line slog.Record) error {
	id := RequestID(ctx)
	if id == "" {
		id, _ = current.Load().(string)
	}
	line.Attrs(func(attr slog.Attr) bool {
		if attr.Key == requestIDKey {
			id = ""
		}
		return id != ""
	})
	if id != "" {
		line = line.Clone()
		line.AddAttrs(slog.String(requestIDKey, id))
	}
	return h.Handler.Handle(ctx, line)
}

func (h identified) WithAttrs(attrs []slog.Attr) slog.Handler {
	return identified{h.Handler.WithAttrs(attrs)}
}

func (h identified) WithGroup(name string) slog.Handler {
	return identified{h.Handler.WithGroup(name)}
}
