package vault

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager/types"
	"github.com/aws/smithy-go"
	"golang.org/x/sync/errgroup"

	"selenium-flow/shared/aws/diskfault"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/secrets/secret"
	"selenium-flow/shared/wait"
)

// Store is the part of the table that indexes and locks secrets.
type Store interface {
	SecretIndex(ctx context.Context) (store.SecretIndex, error)
	IndexSecret(ctx context.Context, name string, exists bool) error
	LockSecret(ctx context.Context, name, holder string, until time.Time) (written string, locked bool, err error)
	UnlockSecret(ctx context.Context, name, holder, written string) error
}

// Manager is the secrets that Secrets Manager holds under one prefix.
type Manager struct {
	client  func() *secretsmanager.Client
	prefix  string
	records Store
}

// NewManager sends no request.
func NewManager(cloud aws.Config, prefix string, records Store) *Manager {
	return &Manager{
		client: sync.OnceValue(func() *secretsmanager.Client { return secretsmanager.NewFromConfig(cloud) }),
		prefix: prefix, records: records,
	}
}

// version is a stored secret as it was read.
type version struct {
	secret.Secret
	id string
}

func codeOf(err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return refusal.ErrorCode()
	}
	return ""
}

const (
	notFound = "ResourceNotFoundException"
	// deleting is the answer about a secret that is marked for deletion.
	deleting = "InvalidRequestException"
)

// read gives a broken secret where that one alone cannot be read.
func (m *Manager) read(ctx context.Context, name string) (v version, found bool, err error) {
	out, err := m.client().GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: new(m.prefix + name)})
	switch code := codeOf(err); {
	case code == notFound || code == deleting:
		return version{}, false, nil
	case code == "DecryptionFailure" || code == "AccessDeniedException":
		v.Secret = parseDocument(name, m.prefix, "{}")
		v.Broken = "Secrets Manager refuses the server its value (" + code + "); it must use the default encryption key, and have no policy that denies the server"
		return v, true, nil
	case err != nil:
		return version{}, false, unusable(ctx, err)
	}
	return version{parseDocument(name, m.prefix, aws.ToString(out.SecretString)), aws.ToString(out.VersionId)}, true, nil
}

// readAll reads every secret, but for those that the caller has, as of a revision,
// and that have not changed.
func (m *Manager) readAll(ctx context.Context, have map[string]version, asOf int64) (map[string]version, int64, error) {
	index, err := m.records.SecretIndex(ctx)
	if err != nil {
		return nil, 0, err
	}
	current, err := m.list(ctx)
	if err != nil {
		return nil, 0, err
	}
	// The listing may not have the newest yet.
	names := slices.Clone(index.Names)
	for name := range current {
		names = append(names, name)
	}
	for name := range have {
		names = append(names, name)
	}
	slices.Sort(names)

	var mu sync.Mutex
	all := map[string]version{}
	reads, reading := errgroup.WithContext(ctx)
	reads.SetLimit(8)
	for _, name := range slices.Compact(names) {
		reads.Go(func() (err error) {
			v, found := have[name]
			if v.id == "" || v.id != current[name] || index.Revision != asOf {
				v, found, err = m.read(reading, name)
			}
			mu.Lock()
			defer mu.Unlock()
			if found {
				all[name] = v
			}
			return err
		})
	}
	err = reads.Wait()
	return all, index.Revision, err
}

// list gives the id of each secret's current version.
func (m *Manager) list(ctx context.Context) (map[string]string, error) {
	current := map[string]string{}
	pages := secretsmanager.NewListSecretsPaginator(m.client(), &secretsmanager.ListSecretsInput{
		Filters: []types.Filter{{Key: types.FilterNameStringTypeName, Values: []string{m.prefix}}}, MaxResults: new(int32(100)),
	})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, unusable(ctx, err)
		}
		for _, listed := range page.SecretList {
			name, ours := strings.CutPrefix(aws.ToString(listed.Name), m.prefix)
			for id, stages := range listed.SecretVersionsToStages {
				if ours && slices.Contains(stages, "AWSCURRENT") {
					current[name] = id
				}
			}
		}
	}
	return current, nil
}

// deletionTakes is how long a write waits for a deleted secret's name to be free.
const deletionTakes = 15 * time.Second

// write is safe to repeat: the token is the id of the version that it makes.
func (m *Manager) write(ctx context.Context, name, document string, was edit, expected Precondition) error {
	id, token, exists := new(m.prefix+name), was.token, was.exists
	var err error
	written, stopped := wait.Until(ctx, deletionTakes, func() (bool, error) {
		if exists {
			_, err = m.client().PutSecretValue(ctx, &secretsmanager.PutSecretValueInput{SecretId: id, SecretString: &document, ClientRequestToken: &token})
		} else {
			_, err = m.client().CreateSecret(ctx, &secretsmanager.CreateSecretInput{Name: id, SecretString: &document, ClientRequestToken: &token})
		}
		code := codeOf(err)
		exists = code == "ResourceExistsException"
		if !exists && code != notFound && code != deleting {
			return true, nil
		}
		// The read was behind, and it is the write that shows what is there.
		return false, expected.check(name, exists, was.id)
	})
	switch {
	case fault.Is(stopped, fault.Conflict):
		return stopped
	case stopped == nil && !written:
		return fault.New(fault.Conflict,
			"Secrets Manager is still deleting an earlier secret of that name. Try again shortly; if it was deleted with a recovery window, restore it first.").Because(err)
	case codeOf(err) == "LimitExceededException":
		return fault.New(fault.Busy, "Secrets Manager keeps at most 100 versions of a secret from the last 24 hours. Change it again later.").Because(err)
	case stopped != nil || err != nil:
		return unusable(ctx, cmp.Or(stopped, err))
	}
	return m.records.IndexSecret(ctx, name, true)
}

func (m *Manager) remove(ctx context.Context, name string) error {
	_, err := m.client().DeleteSecret(ctx, &secretsmanager.DeleteSecretInput{SecretId: new(m.prefix + name), ForceDeleteWithoutRecovery: new(true)})
	if err != nil && codeOf(err) != notFound {
		return unusable(ctx, err)
	}
	return m.records.IndexSecret(ctx, name, false)
}

func unusable(ctx context.Context, err error) error {
	return diskfault.Or(err, fault.New(fault.Unavailable, "The server's secret store (Secrets Manager) is not answering. Try again shortly.").
		Because(cmp.Or(context.Cause(ctx), err)))
}
