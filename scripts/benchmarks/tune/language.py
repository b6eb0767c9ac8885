"""A small Llama under Hugging Face's Trainer, which accumulates gradients over two batches."""

import torch
import transformers

torch.manual_seed(5)
VOCABULARY, LENGTH = 16_000, 256
words = (VOCABULARY ** torch.rand(20_000, LENGTH)).long() - 1
words[:, 1::2] = (words[:, ::2] * 13 + 5) % VOCABULARY
texts = [{"input_ids": text, "labels": text} for text in words]

sizes = {"hidden_size": 512, "intermediate_size": 1408, "num_hidden_layers": 6, "num_attention_heads": 8}
model = transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=VOCABULARY, **sizes))
arguments = transformers.TrainingArguments(
    output_dir="llama",
    per_device_train_batch_size=16,
    gradient_accumulation_steps=2,
    learning_rate=3e-4,
    warmup_steps=100,
    num_train_epochs=10,
    logging_steps=50,
    report_to="none",
)
transformers.Trainer(model=model, args=arguments, train_dataset=texts).train()
