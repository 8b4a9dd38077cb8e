// Package awsfault records the calls that reach the emulator's AWS, and makes them go wrong.
package awsfault

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"

	"selenium-flow/local/emulator/cloud"
)

// Cloud is an emulated AWS with Inject and Record.
type Cloud struct {
	*cloud.Cloud
	switches
}

// On takes over the calls of c. Call it once for each.
func On(c *cloud.Cloud) *Cloud {
	faulty := &Cloud{Cloud: c}
	c.Intercept(faulty.serve)
	return faulty
}

func (b *switches) serve(w http.ResponseWriter, r *http.Request, call cloud.Call, deliver func(http.ResponseWriter, *http.Request, cloud.Call)) {
	switch fault := b.observe(call); fault.Effect {
	case Late:
		<-fault.off
		deliver(w, r, call)
	case AnswerLate:
		kept := httptest.NewRecorder()
		deliver(kept, r, call)
		<-fault.off
		maps.Copy(w.Header(), kept.Header())
		w.WriteHeader(kept.Code)
		_, _ = kept.Body.WriteTo(w)
	case Fail:
		cloud.WriteError(w, call.Service,
			cmp.Or(fault.Status, http.StatusInternalServerError), cmp.Or(fault.Code, "InternalServerError"),
			cmp.Or(fault.Message, "A fault switch failed this call"),
		)
	case DropAnswer:
		deliver(httptest.NewRecorder(), r, call)
		panic(http.ErrAbortHandler)
	case DeliverTwice:
		object, err := io.ReadAll(r.Body)
		if err != nil {
			panic(http.ErrAbortHandler)
		}
		for _, to := range []http.ResponseWriter{httptest.NewRecorder(), w} {
			r.Body = io.NopCloser(bytes.NewReader(object))
			deliver(to, r, call)
		}
	default:
		deliver(w, r, call)
	}
}
