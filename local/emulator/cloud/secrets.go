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
		WriteError(w, SecretsManager, http.StatusBadRequest, refusal.Code, refusal.Message)
	} else if err != nil {
		WriteError(w, SecretsManager, http.StatusInternalServerError, "InternalServiceError", err.Error())
	} else {
		writeJSON(w, http.StatusOK, answer)
	}
}
