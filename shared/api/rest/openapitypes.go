package rest

import (
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"
)

// OpenAPI is the part of OpenAPI that this server has use for.
type OpenAPI struct {
	OpenAPI    string                          `json:"openapi"`
	Info       about                           `json:"info"`
	Servers    []server                        `json:"servers"`
	Paths      map[string]map[string]operation `json:"paths"`
	Components components                      `json:"components"`
}

type about struct {
	Title       string `json:"title"`
	Version     string `json:"version"`
	Description string `json:"description"`
}

type server struct {
	URL string `json:"url"`
}

type operation struct {
	ID          string                `json:"operationId"`
	Summary     string                `json:"summary"`
	Description string                `json:"description,omitempty"`
	Security    []map[string][]string `json:"security"`
	Parameters  []parameter           `json:"parameters,omitempty"`
	RequestBody *requestBody          `json:"requestBody,omitempty"`
	Responses   map[string]response   `json:"responses"`
}

// parameter and response are either a Ref or the rest.
type parameter struct {
	Ref         string             `json:"$ref,omitempty"`
	Name        string             `json:"name,omitempty"`
	In          string             `json:"in,omitempty"`
	Description string             `json:"description,omitempty"`
	Required    bool               `json:"required,omitempty"`
	Schema      *jsonschema.Schema `json:"schema,omitempty"`
}

type response struct {
	Ref         string               `json:"$ref,omitempty"`
	Description string               `json:"description,omitempty"`
	Headers     map[string]parameter `json:"headers,omitempty"`
	Content     content              `json:"content,omitempty"`
}

type requestBody struct {
	Required bool    `json:"required"`
	Content  content `json:"content"`
}

// content holds a schema for each media type.
type content map[string]media

type media struct {
	Schema *jsonschema.Schema `json:"schema"`
}

type components struct {
	SecuritySchemes map[string]securityScheme     `json:"securitySchemes"`
	Parameters      map[string]parameter          `json:"parameters"`
	Responses       map[string]response           `json:"responses"`
	Schemas         map[string]*jsonschema.Schema `json:"schemas"`
}

type securityScheme struct {
	Type   string `json:"type"`
	Scheme string `json:"scheme"`
}

// JSON writes the document for a server whose routes are under baseURL.
func (d OpenAPI) JSON(baseURL string) ([]byte, error) {
	d.Servers = []server{{baseURL}}
	return json.Marshal(d)
}

// YAML writes the same document as JSON does.
func (d OpenAPI) YAML(baseURL string) ([]byte, error) {
	text, err := d.JSON(baseURL)
	if err != nil {
		return nil, err
	}
	// JSON is YAML, and reading it as YAML keeps whole numbers whole.
	var tree any
	if err := yaml.Unmarshal(text, &tree); err != nil {
		return nil, err
	}
	return yaml.Dump(tree, yaml.WithV3Defaults(), yaml.WithIndent(2), yaml.WithLineWidth(-1))
}
