<script lang="ts">
  import Empty from "../../ui/Empty.svelte";

  const example = `assistant:
  models:
    # Ollama, or any server with OpenAI's API
    - name: local
      provider: openai
      model: qwen3:8b
      url: http://localhost:11434/v1
      context: 32768
    # The secret named here holds the key
    - name: claude
      provider: anthropic
      model: MODEL-ID
      key_secret: anthropic
    # On AWS, the function's role is enough
    - name: bedrock
      provider: bedrock
      model: us.amazon.nova-pro-v1:0`;
</script>

<Empty icon="chat" title="The assistant has no model yet">
  <p>With one, you ask for work in words, watch it happen, and keep it as a flow. Everything else works without.</p>
  <p>Add any of these to the settings file, then start or deploy the server again. The first is the default.</p>
  <pre id="modelsExample">{example}</pre>
</Empty>

<style>
  pre { color: var(--ink); text-align: left; }
</style>
