<script lang="ts">
  import type { Chat } from "../../lib/types.ts";
  import Dialog from "../../ui/Dialog.svelte";
  import RightsFields from "./RightsFields.svelte";

  type Rights = Pick<Chat, "secrets" | "profiles">;

  let { rights, keySecrets, save, onclose }: { rights: Rights; keySecrets: string[]; save: (rights: Rights) => Promise<void>; onclose: () => void } = $props();

  // svelte-ignore state_referenced_locally
  const form = $state({ secrets: [...rights.secrets], profiles: [...rights.profiles] });
</script>

<Dialog title="What this chat may use" verb="Save" size="medium" height={380} run={() => save($state.snapshot(form))} {onclose}>
  <p class="quiet">It has only what you tick, and asks before it first uses each. The model never sees a secret, and a chat that has any of these runs no script of the model's.</p>
  <RightsFields bind:secrets={form.secrets} bind:profiles={form.profiles} {keySecrets} />
</Dialog>
