package admin

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/secrets/secret"
	"selenium-flow/shared/secrets/vault"
)

// Use is a flow that types a secret.
type Use struct {
	Flow      string `json:"flow"`
	Steps     []int  `json:"steps"`
	Shared    bool   `json:"shared"`
	Workspace string `json:"workspace"`
}

// Secret is a secret's entry, and what depends on it.
type Secret struct {
	vault.Listed
	Uses []Use `json:"uses"`
	// KeysListing names the API keys whose lists of secrets have it.
	KeysListing []string `json:"keys_listing"`
}

// Undefined is a name that flows use and no secret has.
type Undefined struct {
	Name string `json:"name"`
	Uses []Use  `json:"uses"`
}

// Secrets is the answer of GET /admin/secrets.
type Secrets struct {
	Enabled   bool        `json:"enabled"`
	Secrets   []Secret    `json:"secrets"`
	Undefined []Undefined `json:"undefined"`
	// MoreUses is set if more flows name secrets than were read.
	MoreUses bool `json:"more_uses"`
}

// maxUsers bounds the flows that are read for their uses.
const maxUsers = 2000

func (p Parts) secretRoutes() routes {
	return routes{[]registry.Resource{p.listSecrets()}, []registry.Row{p.putSecret(), p.deleteSecret()}}
}

func (p Parts) listSecrets() registry.Resource {
	return read("/secrets", func(ctx context.Context, _ registry.Call, _ variables) (Secrets, error) {
		all := Secrets{Enabled: true, Secrets: []Secret{}, Undefined: []Undefined{}}
		entries, err := p.Vault.Catalogue(ctx, nil)
		if err != nil {
			return all, err
		}
		keys, err := p.Records.Keys(ctx)
		if err != nil {
			return all, err
		}
		users, err := p.Library.SecretUsers(ctx, maxUsers+1)
		uses := usesAmong(users)
		all.MoreUses = len(users) > maxUsers
		for _, entry := range entries {
			all.Secrets = append(all.Secrets, Secret{entry, append([]Use{}, uses[entry.Name]...), keysListing(keys, entry.Name)})
			delete(uses, entry.Name)
		}
		for _, name := range slices.Sorted(maps.Keys(uses)) {
			all.Undefined = append(all.Undefined, Undefined{name, uses[name]})
		}
		return all, err
	})
}

func keysListing(keys []store.Key, name string) []string {
	listing := []string{}
	for _, k := range keys {
		if k.Secrets != nil && slices.Contains(*k.Secrets, name) {
			listing = append(listing, k.Key)
		}
	}
	return listing
}

func usesAmong(users []library.Summary) map[string][]Use {
	uses := map[string][]Use{}
	for _, flow := range users {
		for _, use := range flow.Secrets {
			uses[use.Name] = append(uses[use.Name], Use{flow.Name, use.Steps, flow.Shared, flow.Workspace})
		}
	}
	return uses
}

type secretRevision struct {
	Name     string `json:"name" required:"true"`
	Revision string `json:"revision" max:"64"`
}

type putSecretArgs struct {
	secretRevision
	Create      bool                       `json:"create"`
	Description *string                    `json:"description"`
	AllowedURLs *[]string                  `json:"allowed_urls"`
	Keys        map[string]json.RawMessage `json:"keys"`
	Unmasked    *[]string                  `json:"unmasked"`
}

// SavedSecret is the answer of a PUT. It holds no value.
type SavedSecret struct {
	Saved   bool `json:"saved"`
	Created bool `json:"created"`
	vault.Listed
}

func (p Parts) putSecret() registry.Row {
	return change(http.MethodPut, "/secrets/{name}", "secret.save", func(ctx context.Context, _ registry.Call, in putSecretArgs) (SavedSecret, error) {
		change := secret.Change{Description: in.Description, AllowedURLs: in.AllowedURLs, Unmasked: in.Unmasked, Keys: map[string]*string{}}
		for name, raw := range in.Keys {
			var value *string
			if json.Unmarshal(raw, &value) != nil {
				return SavedSecret{}, fault.New(fault.Invalid, "Nothing was changed: each of keys is a string, or null to remove it. Put numbers in quotes.")
			}
			change.Keys[name] = value
		}
		entry, created, err := p.Vault.Put(ctx, in.Name, change, vault.Precondition{Revision: in.Revision, Create: in.Create})
		return SavedSecret{true, created, entry}, err
	})
}

// DeletedSecret says whether there was one.
type DeletedSecret struct {
	Deleted bool   `json:"deleted"`
	Name    string `json:"name"`
}

func (p Parts) deleteSecret() registry.Row {
	return change(http.MethodDelete, "/secrets/{name}", "secret.delete", func(ctx context.Context, _ registry.Call, in secretRevision) (DeletedSecret, error) {
		deleted, err := p.Vault.Delete(ctx, in.Name, in.Revision)
		return DeletedSecret{deleted, in.Name}, err
	})
}
