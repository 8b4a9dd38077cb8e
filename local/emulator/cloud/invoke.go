package cloud

import (
	"errors"
	"net/http"
	"strings"

	"selenium-flow/local/emulator/lambda"
)

// Lambda is the name that Invoke requests are signed for.
const Lambda = "lambda"

// FunctionARN is the ARN of an emulated function.
func FunctionARN(name string) string { return ARNPrefix(Lambda) + "function:" + name }

// UseFunctions lets Invoke reach the functions.
func (c *Cloud) UseFunctions(functions *lambda.Service) { c.functions.Store(functions) }

// Invoked is the name of the function that an Invoke's path names, by name or ARN.
func Invoked(path string) (name string, ok bool) {
	name, starts := strings.CutPrefix(path, "/2015-03-31/functions/")
	name, ends := strings.CutSuffix(name, "/invocations")
	return strings.TrimPrefix(name, FunctionARN("")), starts && ends
}

// serveInvoke answers the one Lambda call that functions make: an asynchronous Invoke.
func (c *Cloud) serveInvoke(w http.ResponseWriter, r *http.Request, call Call) {
	name, ok := Invoked(call.Path)
	var function *lambda.Function
	if functions := c.functions.Load(); functions != nil {
		function = functions.Function(name)
	}
	switch {
	case !ok || r.Header.Get("X-Amz-Invocation-Type") != "Event":
		WriteError(w, Lambda, http.StatusBadRequest, "UnknownOperationException", "Of Lambda's calls, the emulator has only an Invoke of the type Event")
	case function == nil:
		WriteError(w, Lambda, http.StatusNotFound, "ResourceNotFoundException", "Function not found: "+FunctionARN(name))
	case errors.Is(function.Enqueue(call.Body), lambda.ErrAsyncEventTooLarge):
		WriteError(w, Lambda, http.StatusRequestEntityTooLarge, "RequestTooLargeException", lambda.ErrAsyncEventTooLarge.Error())
	default:
		w.WriteHeader(http.StatusAccepted)
	}
}
