package rest

import (
	"encoding/json"
	"mime"
	"net/http"
	"strings"

	"selenium-flow/shared/capability"
	"selenium-flow/shared/charset"
	"selenium-flow/shared/fault"
)

func isYAML(mediaType string) bool {
	kind, _, _ := mime.ParseMediaType(mediaType)
	return strings.HasSuffix(kind, "/yaml") || strings.HasSuffix(kind, "/x-yaml")
}

// readDocument gives the arguments of a row that takes its body as YAML or as JSON.
func readDocument(r *http.Request, spec capability.Spec, body []byte) (arguments capability.Arguments, err error) {
	if isYAML(r.Header.Get("Content-Type")) {
		if body, err = charset.ForStorage(body); err != nil {
			return nil, fault.New(fault.Invalid, "In the YAML, %v. Save the file as UTF-8.", err)
		}
		arguments = capability.Arguments{spec.YAML: capability.Text(string(body))}
	} else if arguments, err = capability.ParseArguments(body); err != nil {
		return nil, fault.Append(err, "To send YAML, set Content-Type: application/yaml.")
	}
	revision := strings.Trim(strings.TrimPrefix(r.Header.Get("If-Match"), "W/"), `"`)
	if r.Header.Get("If-None-Match") == "*" {
		revision = "none"
	}
	if revision != "" && revision != "*" {
		arguments["revision"] = capability.Text(revision)
	}
	return arguments, nil
}

func wantsYAML(r *http.Request) bool {
	if format := r.URL.Query().Get("format"); format != "" {
		return strings.EqualFold(format, "yaml")
	}
	first, _, _ := strings.Cut(r.Header.Get("Accept"), ",")
	return isYAML(first)
}

// writeYAML sends one field of a resource's content as the whole answer.
func writeYAML(w http.ResponseWriter, content any, field string) error {
	encoded, err := capability.Encode(content)
	if err != nil {
		return err
	}
	var fields map[string]json.RawMessage
	var file string
	if err := json.Unmarshal(encoded, &fields); err != nil {
		return err
	}
	if err := json.Unmarshal(fields[field], &file); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/yaml")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("ETag", string(fields["revision"]))
	_, _ = w.Write([]byte(file))
	return nil
}
