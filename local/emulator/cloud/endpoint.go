package cloud

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"selenium-flow/local/emulator/bucket"
	"selenium-flow/local/emulator/dynamo"
	"selenium-flow/local/emulator/loopback"
)

// maxJSONBody is DynamoDB's limit on a request.
const maxJSONBody = 16 << 20

type endpoint struct{ *Cloud }

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	signed, found := readSignature(r)
	if loopback.FromBrowser(r) && !signed.presigned {
		loopback.Refuse(w)
		return
	}
	if r.Method == http.MethodOptions && signed.presigned {
		answerPreflight(w)
		return
	}
	if !found {
		apiError{http.StatusForbidden, "MissingAuthenticationToken", "The request is not signed"}.write(w, signed.service)
		return
	}

	call := Call{Function: signed.function, Service: signed.service}
	if call.Service == S3 {
		call.Operation, call.Path, call.CopySource = bucket.Operation(r), r.URL.Path, r.Header.Get("X-Amz-Copy-Source")
	} else {
		_, call.Operation, _ = strings.Cut(r.Header.Get("X-Amz-Target"), ".")
		switch call.Service {
		case Lambda:
			call.Operation, call.Path = "Invoke", r.URL.Path
		case Connections:
			call.Operation, call.Path = "PostToConnection", r.URL.Path
		case Scheduler:
			call.Operation, call.Path = schedulerOperations[r.Method], r.URL.Path
		}
		var err error
		if call.Body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, maxJSONBody)); err != nil {
			apiError{http.StatusRequestEntityTooLarge, "RequestEntityTooLarge", "A request holds at most 16 MB"}.write(w, call.Service)
			return
		}
	}
	if refusal := signed.verify(r, call.Body, e.Credentials(signed.function), time.Now()); refusal != nil {
		refusal.write(w, call.Service)
		return
	}

	if e.onCall != nil && call.Function != housekeeper {
		e.onCall(call)
	}
	switch fault := e.observe(call); fault.Effect {
	case Late:
		<-fault.off
		e.deliver(w, r, call)
	case AnswerLate:
		kept := httptest.NewRecorder()
		e.deliver(kept, r, call)
		<-fault.off
		maps.Copy(w.Header(), kept.Header())
		w.WriteHeader(kept.Code)
		_, _ = kept.Body.WriteTo(w)
	case Fail:
		apiError{
			cmp.Or(fault.Status, http.StatusInternalServerError), cmp.Or(fault.Code, "InternalServerError"),
			cmp.Or(fault.Message, "A fault switch failed this call"),
		}.write(w, call.Service)
	case DropAnswer:
		e.deliver(discard{}, r, call)
		panic(http.ErrAbortHandler)
	case DeliverTwice:
		object, err := io.ReadAll(r.Body)
		if err != nil {
			panic(http.ErrAbortHandler)
		}
		for _, to := range []http.ResponseWriter{discard{}, w} {
			r.Body = io.NopCloser(bytes.NewReader(object))
			e.deliver(to, r, call)
		}
	default:
		e.deliver(w, r, call)
	}
}

func (e endpoint) deliver(w http.ResponseWriter, r *http.Request, call Call) {
	switch {
	case refuseForDisk(w, r, call.Service, e.roomFor(call, r)):
	case call.Service == DynamoDB:
		err := e.table.Serve(w, r.Header, call.Operation, call.Body)
		if invalid, ok := errors.AsType[dynamo.ValidationError](err); ok {
			apiError{http.StatusBadRequest, "ValidationException", invalid.Error()}.write(w, DynamoDB)
		} else if err != nil && !refuseForDisk(w, r, DynamoDB, err) {
			apiError{http.StatusInternalServerError, "InternalServerError", err.Error()}.write(w, DynamoDB)
		}
	case call.Service == S3:
		e.bucket.ServeHTTP(w, r)
	case call.Service == SecretsManager:
		e.serveSecrets(w, r, call)
	case call.Service == Lambda:
		e.serveInvoke(w, r, call)
	case call.Service == Scheduler:
		e.serveScheduler(w, r, call)
	case call.Service == Connections:
		e.serveConnections(w, call)
	case call.Service == Events:
		serveEvents(w, call)
	case call.Service == ECS && e.cluster != nil:
		if answer, refusal := e.cluster.Serve(call.Operation, call.Body); refusal != nil {
			writeJSON(w, http.StatusBadRequest, refusal)
		} else {
			writeJSON(w, http.StatusOK, answer)
		}
	default:
		apiError{http.StatusBadRequest, "UnknownOperationException", "The emulator has no service " + call.Service}.write(w, call.Service)
	}
}

// discard takes an answer that the caller will never see.
type discard struct{}

func (discard) Header() http.Header         { return http.Header{} }
func (discard) Write(p []byte) (int, error) { return len(p), nil }
func (discard) WriteHeader(int)             {}
