package lambda

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"selenium-flow/local/emulator/loopback"
)

const maxErrorReport = 64 << 10

// runtimeAPI serves https://docs.aws.amazon.com/lambda/latest/dg/runtimes-api.html
// to each process, under that process's secret.
func (s *Service) runtimeAPI() http.Handler {
	mux := http.NewServeMux()
	for route, serve := range map[string]func(*instance, http.ResponseWriter, *http.Request){
		"GET /{secret}/2018-06-01/runtime/invocation/next":           (*instance).serveNext,
		"POST /{secret}/2018-06-01/runtime/invocation/{id}/response": answering(relay),
		"POST /{secret}/2018-06-01/runtime/invocation/{id}/error":    answering(report),
		"POST /{secret}/2018-06-01/runtime/init/error":               (*instance).serveInitError,
	} {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			if in := s.instance(r.PathValue("secret")); in != nil {
				serve(in, w, r)
				return
			}
			http.Error(w, "No function has this address.", http.StatusForbidden)
		})
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if loopback.FromBrowser(r) {
			loopback.Refuse(w)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

func (in *instance) serveNext(w http.ResponseWriter, r *http.Request) {
	if last := in.current.Swap(nil); last != nil {
		close(last.over)
		if !last.answered.Load() {
			http.Error(w, "The last event has not been answered.", http.StatusForbidden)
			return
		}
	}
	in.process.Freeze()
	select {
	case in.ready <- struct{}{}:
	default:
	}
	select {
	case call := <-in.work:
		cfg := in.function.service.cfg
		header := w.Header()
		header.Set("Content-Type", "application/json")
		header.Set("Content-Length", strconv.Itoa(len(call.event)))
		header.Set("Lambda-Runtime-Aws-Request-Id", call.id)
		header.Set("Lambda-Runtime-Deadline-Ms", strconv.FormatInt(call.deadline.UnixMilli(), 10))
		header.Set("Lambda-Runtime-Invoked-Function-Arn", "arn:aws:lambda:"+cfg.Region+":"+cfg.Account+":function:"+in.function.spec.Name)
		_, _ = w.Write(call.event)
	case <-r.Context().Done():
	}
}

// errBrokenOff is a response that broke off because its process is ending.
var errBrokenOff = errors.New("the response broke off")

// answering serves a request that ends an invocation. deliver returns the
// function's failure, if it failed.
func answering(deliver func(*http.Request, *invocation) error) func(*instance, http.ResponseWriter, *http.Request) {
	return func(in *instance, w http.ResponseWriter, r *http.Request) {
		call := in.current.Load()
		if call == nil || call.id != r.PathValue("id") || call.answered.Swap(true) {
			http.Error(w, "No such invocation is waiting for an answer.", http.StatusBadRequest)
			return
		}
		failure := deliver(r, call)
		if errors.Is(failure, errBrokenOff) {
			in.process.Kill() // run then reports why it ended.
			return
		}
		// Released first, so that a caller's next request finds it warm.
		in.busy.Store(false)
		in.function.release(in)
		call.response.CloseWithError(failure)
		if errors.Is(failure, ErrStreamTooLarge) {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
			return
		}
		w.WriteHeader(http.StatusAccepted)
	}
}

// relay streams every response: aws-lambda-go sends no response-mode header.
func relay(r *http.Request, call *invocation) error {
	if _, err := io.Copy(drainingWriter{call.response}, io.LimitReader(r.Body, MaxStream)); err != nil {
		return errBrokenOff
	}
	switch beyond, err := io.CopyN(io.Discard, r.Body, 1); {
	case beyond > 0:
		return ErrStreamTooLarge
	case !errors.Is(err, io.EOF):
		return errBrokenOff
	}
	if r.Trailer.Get("Lambda-Runtime-Function-Error-Type") == "" {
		return nil
	}
	trailer := strings.NewReader(r.Trailer.Get("Lambda-Runtime-Function-Error-Body"))
	return readFailure(base64.NewDecoder(base64.StdEncoding, trailer))
}

// drainingWriter keeps taking a response that nobody reads any more.
type drainingWriter struct{ to io.Writer }

func (d drainingWriter) Write(p []byte) (int, error) {
	_, _ = d.to.Write(p)
	return len(p), nil
}

func report(r *http.Request, _ *invocation) error { return readFailure(r.Body) }

func (in *instance) serveInitError(w http.ResponseWriter, r *http.Request) {
	select {
	case in.initFailure <- readFailure(r.Body):
	default:
	}
	w.WriteHeader(http.StatusAccepted)
}

func readFailure(from io.Reader) error {
	var failure struct{ ErrorType, ErrorMessage string }
	if err := json.NewDecoder(io.LimitReader(from, maxErrorReport)).Decode(&failure); err != nil {
		return fmt.Errorf("the function failed, and its report is unreadable: %w", err)
	}
	return fmt.Errorf("the function failed: %s: %s", failure.ErrorType, failure.ErrorMessage)
}
