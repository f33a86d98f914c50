"""Any vision-language model of the transformers library, asked a yes-or-no question about some frames."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image

from worldatlas.metrics.errors import WeightsError
from worldatlas.metrics.networks.catalogue import Forward


def judge(folder: Path, device: str) -> Forward:
    """An item of a batch has `frames` and a `question`. No code of the model's own is run, and nothing is unpickled."""
    try:
        from transformers import AutoModelForImageTextToText, AutoProcessor
        from transformers.utils.logging import disable_progress_bar

        disable_progress_bar()
        safely: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
        processor: Any = AutoProcessor.from_pretrained(folder, **safely)
        with_report: Any = AutoModelForImageTextToText.from_pretrained(
            folder, dtype="auto", use_safetensors=True, output_loading_info=True, **safely
        )
    except ImportError as error:
        raise WeightsError(f"a judge needs the packages of the extra `judge`: {' '.join(str(error).split())}") from None
    except (OSError, ValueError) as error:
        raise WeightsError(f"{folder} holds no vision-language model: {str(error).splitlines()[0]}") from None
    model, loaded = with_report
    if loaded["missing_keys"]:  # transformers would fill them with random numbers
        raise WeightsError(f"{folder} lacks weights that its model needs, such as {min(loaded['missing_keys'])}")
    model.to(device)
    processor.image_processor.do_image_splitting = False  # some would cut each frame into a dozen tiles
    tokenizer = processor.tokenizer
    # Whether an answer begins with a space depends on the chat template.
    yes = sorted({tokenizer.encode(word, add_special_tokens=False)[-1] for word in ("Yes", " Yes")})
    markers = [token.content for token in tokenizer.added_tokens_decoder.values() if token.special]

    def probability_of_yes(frames: np.ndarray, question: str) -> torch.Tensor:
        for marker in markers:  # a prompt's "<image>" is text, and no place for a picture
            question = question.replace(marker, " ".join(marker))
        content = [*({"type": "image"} for _ in frames), {"type": "text", "text": question}]
        chat = processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
        has_start = bool(tokenizer.bos_token) and chat.startswith(tokenizer.bos_token)
        pictures = [Image.fromarray(frame) for frame in frames]
        inputs = processor(text=[chat], images=[pictures], add_special_tokens=not has_start, return_tensors="pt")
        logits = model(**inputs.to(device, model.dtype), use_cache=False).logits
        return logits[0, -1].float().softmax(dim=0)[yes].sum()

    return lambda batch: torch.stack([probability_of_yes(item["frames"], str(item["question"])) for item in batch])
