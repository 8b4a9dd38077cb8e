package grid

import (
	"context"
	"slices"

	"selenium-flow/shared/browsing/sitedata"
)

type cookie struct {
	Name     string     `json:"name"`
	Value    bytesValue `json:"value"`
	Domain   string     `json:"domain"`
	Path     string     `json:"path"`
	Expiry   *float64   `json:"expiry,omitempty"`
	HTTPOnly bool       `json:"httpOnly"`
	Secure   bool       `json:"secure"`
	SameSite string     `json:"sameSite,omitempty"`
}

// Cookies lists those of every site.
func (s *Socket) Cookies(ctx context.Context) ([]sitedata.Cookie, error) {
	var answer struct{ Cookies []cookie }
	err := s.Call(ctx, "storage.getCookies", nil, &answer)
	all := make([]sitedata.Cookie, len(answer.Cookies))
	for i, c := range answer.Cookies {
		all[i] = sitedata.Cookie{
			Name: c.Name, Value: c.Value.Value, Base64: c.Value.Type == "base64", Domain: c.Domain, Path: c.Path,
			HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: c.SameSite,
		}
		if c.Expiry != nil && *c.Expiry > 0 {
			all[i].Expiry = new(int64(*c.Expiry))
		}
	}
	return all, err
}

// SetCookies does not say which ones the browser refused, since it refuses some silently.
func (s *Socket) SetCookies(ctx context.Context, cookies []sitedata.Cookie) {
	for some := range slices.Chunk(cookies, 100) {
		var replies []Reply
		for _, c := range some {
			sent := cookie{Name: c.Name, Value: bytesValue{"string", c.Value}, Domain: c.Domain, Path: c.Path, HTTPOnly: c.HTTPOnly, Secure: c.Secure}
			if c.Base64 {
				sent.Value.Type = "base64"
			}
			if c.Expiry != nil {
				sent.Expiry = new(float64(*c.Expiry))
			}
			// A cookie that named no SameSite may read as none, which takes Secure.
			if c.SameSite == "strict" || c.SameSite == "lax" || c.SameSite == "none" && c.Secure {
				sent.SameSite = c.SameSite
			}
			replies = append(replies, s.Send(ctx, Command{Method: "storage.setCookie", Params: map[string]cookie{"cookie": sent}}))
		}
		for _, reply := range replies {
			_ = reply.Wait(ctx, nil)
		}
	}
}
