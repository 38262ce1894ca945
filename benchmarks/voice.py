"""How many everyday words and phrases a speech recogniser gets right from the MicroSpeech's voice.

Needs torch and transformers, which zxbasic does not depend on. TEST was fixed before the voice was written
and is for reporting only: tune on PRACTICE.
"""

import argparse
import re
from collections.abc import Callable

import numpy as np

from zxbasic.frontends.voice.synthesis import synthesise
from zxbasic.machine.speech import Utterance

RATE = 16000
MARGIN = RATE // 4  # samples of silence on either side

TEST = {
    "hello": "he(ll)(oo)",
    "goodbye": "g(uh)d(bb)(ii)",
    "thank you": "(th)(eh)(ng)k y(ouu)",
    "good morning": "g(uh)d m(or)ni(ng)",
    "yes": "(yy)eess",
    "no": "(nn)(oo)",
    "please": "pl(ee)z",
    "water": "wo(tt)(er)",
    "computer": "cumpy(ou)(tt)(er)",
    "welcome": "welcum",
    "how are you": "h(ow) (ar) y(ouu)",
    "what is your name": "(wh)ot iz y(or) n(ay)m",
    "game over": "g(ay)m (oo)v(er)",
    "try again": "(tt)r(ii) ugen",
    "well done": "wel (dd)un",
    "see you later": "ss(ee) y(ouu) l(ay)(tt)(er)",
    "open the door": "(oo)pun (dth)u (dd)(or)",
    "I am sorry": "(ii) (eh)m ssor(ee)",
    "happy birthday": "h(eh)p(ee) (bb)(err)(th)(dd)(ay)",
    "press any key": "press en(ee) k(ee)",
}

PRACTICE = {
    "window": "win(dd)(oo)",
    "yellow": "(yy)el(oo)",
    "music": "my(ouu)zik",
    "table": "(tt)(ay)(bb)(ll)",
    "coffee": "cof(ee)",
    "garden": "g(ar)(dd)un",
    "teacher": "(tt)(ee)(ch)(er)",
    "money": "mun(ee)",
    "family": "f(eh)mil(ee)",
    "danger": "(dd)(ay)nj(er)",
    "ready": "(rr)e(dd)(ee)",
    "maybe": "m(ay)(bb)(ee)",
    "kitchen": "ki(ch)in",
    "together": "(tt)uge(dth)(er)",
    "station": "st(ay)(sh)un",
    "number": "(nn)um(bb)(er)",
    "weather": "we(dth)(er)",
    "picture": "pik(ch)(er)",
    "tomorrow": "(tt)umor(oo)",
    "summer": "ssum(er)",
    "paper": "p(ay)p(er)",
    "finish": "fini(sh)",
    "doctor": "(dd)oct(er)",
    "television": "(tt)elivi(zh)un",
    "stop": "sstop",
    "house": "h(ow)ss",
    "green": "gr(ee)n",
    "black": "bl(eh)(ck)",
    "school": "ssc(ouu)l",
    "night": "(nn)(ii)(tt)",
    "boy": "(bb)(oy)",
    "chair": "(ch)(aer)",
    "food": "f(ouu)d",
    "right": "(rr)(ii)(tt)",
    "left": "left",
    "help": "help",
    "book": "(bb)(uh)(ck)",
    "home": "(hh)(oo)m",
    "voice": "v(oy)ss",
    "thing": "(th)ii(ng)",
    "come here": "cum h(ear)",
    "sit down": "ssit (dd)(ow)n",
    "be careful": "(bb)(ee) k(aer)f(ll)",
    "excuse me": "eksky(ouu)z m(ee)",
    "very nice": "ver(ee) (nn)(ii)ss",
    "wait for me": "w(ay)t f(or) m(ee)",
    "go away": "g(oo) uw(ay)",
    "you win": "y(ouu) win",
    "high score": "h(ii) sc(or)",
    "turn around": "(tt)(err)n ur(ow)nd",
    "wake up": "w(ay)k up",
    "not yet": "(nn)ot yet",
    "of course": "ov c(or)ss",
    "look at this": "l(uh)k (eh)t (dth)iss",
    "where do we live": "(wh)(aer) (dd)(ouu) w(ee) liv",
    "it is cold today": "it iz c(oo)ld (tt)u(dd)(ay)",
    "have a cup of tea": "h(eh)v u cup ov (tt)(ee)",
    "the sky is blue": "(dth)u sk(ii) iz bl(ouu)",
    "I need some milk": "(ii) n(ee)d sum milk",
    "she likes to read": "(sh)(ee) l(ii)ks (tt)(ou) (rr)(ee)d",
    "just a moment": "just u m(oo)munt",
    "this is my friend": "(dth)iss iz m(ii) frend",
    "start the tape": "st(ar)t (dth)u (tt)(ay)p",
    "choose a level": "(ch)(ouu)z u lev(ll)",
}


def recogniser(name: str) -> Callable[[np.ndarray], str]:
    """A Whisper model as a function from sound to English text: greedy, with no prompt, on one thread."""
    import torch
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    torch.set_num_threads(1)
    processor = WhisperProcessor.from_pretrained(name)
    model = WhisperForConditionalGeneration.from_pretrained(name)

    def recognise(sound: np.ndarray) -> str:
        features = processor(sound, sampling_rate=RATE, return_tensors="pt").input_features
        tokens = model.generate(features, language="en", task="transcribe", num_beams=1, max_new_tokens=16)
        return str(processor.batch_decode(tokens, skip_special_tokens=True)[0]).strip()

    return recognise


def words(text: str) -> list[str]:
    """The words of `text`, without case or punctuation."""
    return re.sub(r"[^\w\s]", "", text.lower()).split()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--practice", action="store_true", help="use the list that is meant for tuning")
    parser.add_argument("--model", default="openai/whisper-base")
    options = parser.parse_args()
    phrases = PRACTICE if options.practice else TEST
    recognise = recogniser(options.model)
    score = 0
    for meant, notation in phrases.items():
        sound = np.concatenate([*synthesise(Utterance.from_text(notation), RATE)]).astype(np.float32)
        heard = recognise(np.pad(sound, MARGIN))
        right = words(heard) == words(meant)
        score += right
        print(f"{'right' if right else 'wrong'}  {meant:20} {heard}", flush=True)
    print(f"{score} of {len(phrases)}")


if __name__ == "__main__":
    main()
