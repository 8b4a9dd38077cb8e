package emulator

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/local/emulator/cluster"
	"selenium-flow/local/emulator/localgrid"
	"selenium-flow/shared/config/topology"
)

// planFleet makes the cluster whose tasks are the hub's nodes. It offers the
// browsers that are both in stack.browsers and installed.
func (e *Emulator) planFleet(opts Options) error {
	cfg := cluster.Config{
		ARNPrefix: cloud.ARNPrefix(cloud.ECS), Container: topology.NodeContainer, ListLag: opts.ListLag,
		Launch: func(browser string, env map[string]string) (cluster.Container, error) {
			return e.hub.StartNode(browser, env[topology.EnvNodeStereotype])
		},
	}
	wanted := opts.Settings.Values.Stack.Browsers
	var offers []topology.Offer
	for _, browser := range opts.Tools.Browsers {
		if slices.Contains(wanted, browser.Name) {
			cfg.Families = append(cfg.Families, browser.Name)
			offers = append(offers, topology.Offer{Browser: browser.Name, Version: browser.Version})
		}
	}
	if len(offers) == 0 {
		return fmt.Errorf("none of stack.browsers (%s) is installed; `selenium-flow doctor` says how to get them", strings.Join(wanted, ", "))
	}
	e.cluster = cluster.New(cfg)
	for i, offer := range offers {
		offers[i].TaskDefinition = e.cluster.TaskDefinition(offer.Browser)
	}
	fleet, err := json.Marshal(topology.Fleet{Cluster: cluster.Name, Subnets: []string{"subnet-local"}, Offers: offers})
	e.fleet = string(fleet)
	return err
}

// startGrid starts the Grid's hub, or a standalone Grid, and returns its URL.
func (e *Emulator) startGrid(ctx context.Context, opts Options) (url string, err error) {
	gridOptions := opts.Grid
	gridOptions.Headed = gridOptions.Headed || opts.Headed
	if !opts.Fleet {
		if e.grid, err = localgrid.Start(ctx, opts.Tools, gridOptions); err != nil {
			return "", err
		}
		e.onClose(e.grid.Close)
		e.watch(e.grid.Wait)
		return e.grid.URL(), nil
	}
	if e.hub, err = localgrid.StartHub(ctx, opts.Tools, gridOptions); err != nil {
		return "", err
	}
	e.onClose(e.hub.Close)
	e.onClose(e.cluster.Close)
	e.watch(e.hub.Wait)
	return e.hub.URL(), nil
}
