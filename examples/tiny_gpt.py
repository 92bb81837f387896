"""Pack a corpus, and train a tiny GPT on windows over it. Needs torch and transformers.

    python examples/tiny_gpt.py [FILE]

FILE is any corpus that kotok reads. In plain text, a blank line ends a document.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import torch
from torch.utils.data import DataLoader, RandomSampler
from transformers import GPT2Config, GPT2LMHeadModel

import kotok

LENGTH = 32
BATCH_SIZE = 8


def train(shards: kotok.Shards, eos_id: int, steps: int) -> GPT2LMHeadModel:
    torch.manual_seed(0)
    config = GPT2Config(
        vocab_size=shards.vocab_size,
        n_positions=LENGTH,
        n_embd=64,
        n_layer=2,
        n_head=2,
        bos_token_id=eos_id,
        eos_token_id=eos_id,
    )
    model = GPT2LMHeadModel(config)
    optimizer = torch.optim.AdamW(model.parameters(), lr=5e-3)
    windows = shards.windows(LENGTH, stride=LENGTH // 4)
    sampler = RandomSampler(windows, replacement=True, num_samples=steps * BATCH_SIZE)
    for step, (inputs, targets) in enumerate(DataLoader(windows, BATCH_SIZE, sampler=sampler), 1):
        # The targets are shifted already. transformers' own `labels=` would shift them again.
        logits = model(inputs, attention_mask=torch.ones_like(inputs)).logits
        loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), targets.flatten())
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if step == 1 or step % 10 == 0:
            print(f"step {step} loss {loss.item():.3f}")
    return model.eval()


def generate(model: GPT2LMHeadModel, tok: kotok.Tokenizer, ids: list[int]) -> None:
    stream = tok.decode_stream()
    print(stream.push(ids), end="")
    while len(ids) < LENGTH and ids[-1] != model.config.eos_token_id:
        ids = [*ids, int(model(torch.tensor([ids])).logits[0, -1].argmax())]
        print(stream.push(ids[-1]), end="", flush=True)
    print(stream.finish())


def main(arguments: argparse.Namespace) -> None:
    tok = kotok.load(arguments.tokenizer)
    is_plain = ".txt" in arguments.file.suffixes
    corpus = kotok.Corpus(
        arguments.file, column=arguments.column, join="paragraph" if is_plain else None
    )
    with tempfile.TemporaryDirectory() as folder:
        shards = kotok.pack(corpus, tok, folder, eos=arguments.eos)
        print(f"Documents: {len(shards):,}; ids: {shards.tokens:,}")
        model = train(shards, tok.piece_to_id(arguments.eos), arguments.steps)
        generate(model, tok, shards[0][:3].tolist())
        del shards  # Windows cannot delete a file that is memory-mapped


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train a tiny GPT on packed windows.")
    sample = Path(__file__).with_name("stories.txt")
    parser.add_argument("file", nargs="?", type=Path, default=sample, help="a corpus")
    parser.add_argument("--column", help="the text column, if the file is a table or JSON")
    parser.add_argument("-t", "--tokenizer", default="mecab+bpe-8k")
    parser.add_argument("--eos", default="[EOS]")
    parser.add_argument("--steps", type=int, default=60)
    try:
        main(parser.parse_args())
    except kotok.KotokError as error:
        sys.exit(str(error))
