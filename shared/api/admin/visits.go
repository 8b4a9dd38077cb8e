package admin

import (
	"context"
	"net/http"
	"slices"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/sitedata"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/web/hosts"
	"selenium-flow/shared/web/pageurl"
)

// visitRoutes are about where a workspace has been, and what it has saved there.
func (p Parts) visitRoutes() routes {
	return routes{
		reads: []registry.Resource{readSession(p, "/history", p.history), readSession(p, "/site-data", p.siteData)},
		changes: []registry.Row{
			changeSession(http.MethodDelete, workspacePath+"/history", "history.delete", p.clearHistory),
			changeSession(http.MethodDelete, workspacePath+"/site-data", "site-data.delete", func(ctx context.Context, call registry.Call, in shownSiteData) (out clearedHosts, err error) {
				err = p.Sessions.EditSiteData(ctx, p.callIn(call, in.Key), in.Revision, func(all sitedata.Snapshot) (sitedata.Snapshot, error) {
					out.Cleared = append([]string{}, all.Hosts(nil)...)
					return sitedata.Snapshot{}, nil
				})
				return out, err
			}),
			changeSession(http.MethodDelete, workspacePath+"/site-data/{site}", "site-data.delete", p.forgetSite),
		},
	}
}

// History lists hosts, the current one first.
type History struct {
	Key   string    `json:"key"`
	Sites []Visited `json:"sites"`
	// Clears has the origins that clearing would remove.
	Clears []string `json:"clears"`
}

// Visited is one host of a History.
type Visited struct {
	Site    string        `json:"site"`
	Current bool          `json:"current"`
	Visits  []store.Visit `json:"visits"`
	// Secrets names those that may be typed there, and Saved says that it has site data.
	Secrets []string `json:"secrets"`
	Saved   bool     `json:"saved"`
}

func byHost(visits []store.Visit) []Visited {
	sites := []Visited{}
	for _, visit := range visits {
		host := hosts.Of(visit.Origin)
		i := slices.IndexFunc(sites, func(site Visited) bool { return site.Site == host })
		if i < 0 {
			i, sites = len(sites), append(sites, Visited{Site: host, Secrets: []string{}})
		}
		sites[i].Visits = append(sites[i].Visits, visit)
	}
	return sites
}

// lastOrigin is that of the page to which a new browser returns.
func (p Parts) lastOrigin(ctx context.Context, call registry.Call) (store.SessionKey, string, error) {
	key := store.KeyOf(call.Caller)
	record, err := p.Records.Session(ctx, key)
	return key, pageurl.Origin(record.State.Page), err
}

func (p Parts) history(ctx context.Context, call registry.Call, _ variables) (History, error) {
	key, current, err := p.lastOrigin(ctx, call)
	if err != nil {
		return History{}, err
	}
	visits, err := p.Records.History(ctx, key, p.Overrides.Deployed().Values.Workspace.TTL)
	if err != nil {
		return History{}, err
	}
	secrets, err := p.Vault.Catalogue(ctx, nil)
	if err != nil {
		return History{}, err
	}
	// A snapshot that cannot be read has saved nothing of use.
	snapshot, _, _, _ := p.Sessions.SiteData(ctx, call)
	h, saved := History{Key: key.Workspace, Sites: byHost(visits), Clears: []string{}}, snapshot.Hosts(nil)
	for i := range h.Sites {
		site := &h.Sites[i]
		site.Saved = slices.Contains(saved, site.Site)
		for _, visit := range site.Visits {
			if site.Current = site.Current || visit.Origin == current; visit.Origin != current {
				h.Clears = append(h.Clears, visit.Origin)
			}
			for _, s := range secrets {
				if s.Refused == "" && (!s.Restricted || slices.Contains(s.AllowedURLs, visit.Origin)) && !slices.Contains(site.Secrets, s.Name) {
					site.Secrets = append(site.Secrets, s.Name)
				}
			}
		}
	}
	return h, nil
}

type clearedHosts struct {
	Cleared []string `json:"cleared"`
}

func (p Parts) clearHistory(ctx context.Context, call registry.Call, in inWorkspace) (clearedHosts, error) {
	key, current, err := p.lastOrigin(ctx, p.callIn(call, in.Key))
	if err != nil {
		return clearedHosts{}, err
	}
	visits, err := p.Records.ClearHistory(ctx, key, current, p.Overrides.Deployed().Values.Workspace.TTL)
	out := clearedHosts{[]string{}}
	for _, site := range byHost(visits) {
		out.Cleared = append(out.Cleared, site.Site)
	}
	return out, err
}

// SiteData is the listing, with each site in full.
type SiteData struct {
	sitedata.Listing
	Key      string          `json:"key" scrub:"-"`
	Details  []sitedata.Site `json:"details"`
	Revision string          `json:"revision" scrub:"-"`
}

func (p Parts) siteData(ctx context.Context, call registry.Call, _ variables) (SiteData, error) {
	snapshot, visited, saved, err := p.Sessions.SiteData(ctx, call)
	all := SiteData{Listing: snapshot.List(sitedata.URI, visited), Key: call.Caller.Workspace, Details: []sitedata.Site{}}
	all.SavedAt, all.Revision = saved.SavedAt(), saved.Revision()
	for _, listed := range all.Sites {
		site, _ := snapshot.Site(sitedata.URI, listed.Site) // It is listed.
		all.Details = append(all.Details, site)
	}
	return call.Shield.Scrubber().Result(all).(SiteData), err
}

type shownSiteData struct {
	inWorkspace
	// Revision is that of the SiteData which the operator has seen.
	Revision string `json:"revision"`
}

type oneSite struct {
	shownSiteData
	Site string `json:"site" required:"true"`
}

type forgottenSite struct {
	Forgotten struct {
		Cookies int `json:"cookies"`
		Origins int `json:"origins"`
	} `json:"forgotten"`
}

func (p Parts) forgetSite(ctx context.Context, call registry.Call, in oneSite) (out forgottenSite, err error) {
	err = p.Sessions.EditSiteData(ctx, p.callIn(call, in.Key), in.Revision, func(all sitedata.Snapshot) (sitedata.Snapshot, error) {
		site, err := all.Site(sitedata.URI, in.Site)
		if err != nil {
			return all, fault.New(fault.NotFound, "Nothing is saved for that site.")
		}
		out.Forgotten.Cookies, out.Forgotten.Origins = len(site.OwnCookies), len(site.Storage)
		return all.Without(site.Site), nil
	})
	return out, err
}
