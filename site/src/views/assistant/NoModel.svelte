<script lang="ts">
  import Empty from "../../ui/Empty.svelte";

  const example = `assistant:
  models:
    # Ollama, or OpenAI's API
    - name: local
      provider: openai
      model: qwen3:8b
      url: http://localhost:11434/v1
      context: 32768
    # A secret holds the key
    - name: claude
      provider: anthropic
      model: MODEL-ID
      key_secret: anthropic
    # On AWS it needs no key
    - name: bedrock
      provider: bedrock
      model: us.amazon.nova-pro-v1:0`;
</script>

<Empty icon="chat" title="The assistant has no model yet">
  <p>With one, you ask for work in words, watch it happen, and keep it as a flow.</p>
  <p>Add any of these to the settings file, then start or deploy the server again.</p>
  <pre id="modelsExample">{example}</pre>
</Empty>

<style>
  pre { color: var(--ink); text-align: left; }
</style>
