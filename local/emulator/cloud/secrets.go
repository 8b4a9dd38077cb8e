package cloud

import (
	"errors"
	"net/http"

	"selenium-flow/local/emulator/secrets"
)

func (e endpoint) serveSecrets(w http.ResponseWriter, r *http.Request, call Call) {
	answer, err := e.secrets.Serve(call.Operation, call.Body)
	if refuseForDisk(w, r, SecretsManager, e.disk.Explain(err)) {
		return
	}
	if refusal, ok := errors.AsType[secrets.Refusal](err); ok {
		apiError{http.StatusBadRequest, refusal.Code, refusal.Message}.write(w, SecretsManager)
	} else if err != nil {
		apiError{http.StatusInternalServerError, "InternalServiceError", err.Error()}.write(w, SecretsManager)
	} else {
		writeJSON(w, http.StatusOK, answer)
	}
}
