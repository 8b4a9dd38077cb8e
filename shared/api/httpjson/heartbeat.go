package httpjson

import (
	"context"
	"net/http"
	"time"

	"selenium-flow/shared/wait"
)

// HeartbeatInterval keeps a long call's connection busy: API Gateway drops a stream that has been idle for five minutes.
const HeartbeatInterval = 10 * time.Second

// StartHeartbeat calls beat after first, then every HeartbeatInterval. Once stop has returned, no
// beat is running and none will.
func StartHeartbeat(first time.Duration, beat func()) (stop func()) {
	return wait.Go(context.Background(), func(ctx context.Context) {
		for pause := first; wait.Sleep(ctx, pause) == nil; pause = HeartbeatInterval {
			beat()
		}
	})
}

// Whitespace beats with blank lines, which any JSON parser skips. The first
// commits the answer to a 200; stop reports whether that happened. Nothing else
// may use w until stop has returned.
func Whitespace(w http.ResponseWriter, first time.Duration) (stop func() (committed bool)) {
	committed := false
	halt := StartHeartbeat(first, func() {
		if !committed {
			Begin(w, http.StatusOK)
			committed = true
		}
		// A client that has left does not stop the call, which must still settle.
		_, _ = w.Write([]byte("\n"))
		_ = http.NewResponseController(w).Flush()
	})
	return func() bool {
		halt()
		return committed
	}
}
