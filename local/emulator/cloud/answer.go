package cloud

import (
	"encoding/json"
	"encoding/xml"
	"net/http"
)

// WriteError answers with an error as the service reports it.
func WriteError(w http.ResponseWriter, service string, status int, code, message string) {
	if service != S3 {
		w.Header().Set("X-Amzn-Errortype", code)
		writeJSON(w, status, struct {
			Type    string `json:"__type"`
			Message string `json:"message"`
		}{code, message})
		return
	}
	w.Header().Set("Content-Type", "application/xml")
	w.WriteHeader(status)
	_ = xml.NewEncoder(w).Encode(struct {
		XMLName       xml.Name `xml:"Error"`
		Code, Message string
	}{Code: code, Message: message})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/x-amz-json-1.1")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
