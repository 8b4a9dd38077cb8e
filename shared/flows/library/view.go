package library

import "context"

// view finds flows as workspaces see them, now or after a change. It reads nothing twice.
type view struct {
	*Service
	change  change
	flows   map[[2]string]Flow
	configs map[string]Config
}

func (s *Service) view() view {
	return view{Service: s, flows: map[[2]string]Flow{}, configs: map[string]Config{}}
}

func (v view) after(c change) view {
	v.change = c
	return v
}

// find gives the flow in the workspace's library, or else in the global one. It has
// no Document if there is none, or if the workspace's config has hidden it.
func (v view) find(ctx context.Context, workspace, name string) (_ Flow, hidden bool, err error) {
	for _, library := range readBy(workspace) {
		f, err := v.flow(ctx, library, name)
		switch {
		case err != nil:
			return Flow{}, false, err
		case f.Document == nil:
			continue
		case !f.Shared():
			return f, false, nil
		}
		config, err := v.configOf(ctx, workspace)
		if err != nil || !config.offers(f.Document.Tags) {
			return Flow{}, err == nil, err
		}
		return f, false, nil
	}
	return Flow{}, false, nil
}

func (v view) flow(ctx context.Context, library, name string) (f Flow, err error) {
	if f, changed := v.change.flows[library]; changed {
		return f, nil
	}
	id := [2]string{library, name}
	f, known := v.flows[id]
	if !known {
		if f, _, err = v.read(ctx, library, name); err == nil {
			v.flows[id] = f
		}
	}
	return f, err
}

func (v view) configOf(ctx context.Context, workspace string) (c Config, err error) {
	if c, changed := v.change.configs[workspace]; changed {
		return c, nil
	}
	c, known := v.configs[workspace]
	if !known {
		if c, err = v.config(ctx, workspace); err == nil {
			v.configs[workspace] = c
		}
	}
	return c, err
}
