package agent

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"selenium-flow/shared/assistant/model"
	"selenium-flow/shared/assistant/team"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/secrets/secret"
)

func (t *turn) threadFor(ctx context.Context, agent team.Agent, parent int) (*thread, error) {
	m, err := t.Chats.Model(cmp.Or(agent.Model, t.chat.Model))
	th := &thread{Agent: agent, parent: parent, client: model.Client{Model: m, Cloud: t.Cloud}}
	if err == nil && m.URL == "" && t.Cloud.BaseEndpoint != nil {
		err = failure("This server is not on AWS, so it has no role for Bedrock. Give the model %s a url, such as https://bedrock-runtime.us-east-1.amazonaws.com, and a Bedrock API key in key_secret.", m.Name)
	}
	if err == nil && m.KeySecret != "" {
		var found secret.Secret
		if found, err = t.Chats.Vault.Secret(ctx, t.shield, m.SecretName()); err == nil {
			th.client.Key, err = keyFor(m, found, t.Cloud.Region)
		}
	}
	return th, lasting(err)
}

// keyFor gives a key only to an origin that its secret lists. One that lists none is for the model's url alone.
func keyFor(m settings.Model, s secret.Secret, region string) (string, error) {
	origin, err := secret.ParseOrigin(cmp.Or(m.URL, "https://bedrock-runtime."+region+".amazonaws.com"))
	if err != nil || len(s.Allowed) > 0 && !slices.Contains(s.Entry(true).AllowedURLs, origin) {
		return "", failure("The key in the secret %s was not sent, since the secret is not for %s. If it should be, add that to its allowed sites.", s.Name, origin)
	}
	_, name, named := strings.Cut(m.KeySecret, "/")
	if keys := slices.Sorted(maps.Keys(s.Keys)); !named && len(keys) == 1 {
		name = keys[0]
	} else if !named {
		return "", failure("The secret %s has several keys. Say which is the model's, as key_secret: %[1]s/KEY.", s.Name)
	}
	key, err := s.Usable(name, true)
	return strings.TrimSpace(key.Value), err
}
