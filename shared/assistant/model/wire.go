package model

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

const (
	// LongestRequest allows for a model on a small machine, and longestSilence for one that reads a long request first.
	LongestRequest = 5 * time.Minute
	longestSilence = 3 * time.Minute

	maxStream    = 32 << 20
	maxErrorBody = 16 << 10
)

var errSilent = errors.New("the model took too long")

// transport follows no redirect and uses no proxy, so a key goes only to the origin that it is for.
var transport = &http.Transport{IdleConnTimeout: 30 * time.Second, MaxResponseHeaderBytes: 64 << 10, ForceAttemptHTTP2: true}

// wire is the HTTP client of one request. It notes the answer's status, so that every provider's errors are read alike.
type wire struct {
	silence *time.Timer
	status  int
	header  http.Header
	// refusal is the start of the body, if the status is no success.
	refusal []byte
}

func newWire(ctx context.Context) (context.Context, *wire, func()) {
	ctx, expire := context.WithTimeoutCause(ctx, LongestRequest, errSilent)
	ctx, cancel := context.WithCancelCause(ctx)
	w := &wire{silence: time.AfterFunc(longestSilence, func() { cancel(errSilent) })}
	return ctx, w, func() {
		w.silence.Stop()
		expire()
	}
}

var errStatus = errors.New("the server did not answer with a stream")

// Do is what each SDK asks of a client.
func (w *wire) Do(request *http.Request) (*http.Response, error) {
	// The AWS SDK closes a body as soon as the answer begins, and net/http, if it is still reading that, then drops the connection.
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	request.Body = io.NopCloser(bytes.NewReader(body))
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	w.status, w.header = response.StatusCode, response.Header
	if w.status == http.StatusOK {
		response.Body = heard{http.MaxBytesReader(nil, response.Body, maxStream), w.silence}
		return response, nil
	}
	w.refusal, _ = io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // The status says enough without it.
	w.refusal = bytes.TrimSpace(w.refusal)
	return nil, errors.Join(errStatus, response.Body.Close())
}

// heard is a body each of whose reads ends a silence.
type heard struct {
	io.ReadCloser
	silence *time.Timer
}

func (h heard) Read(into []byte) (int, error) {
	h.silence.Reset(longestSilence)
	return h.ReadCloser.Read(into)
}
