"""Maps one encoder's vectors onto another's."""

from typing import NamedTuple

from torch import Tensor, nn


class ProjectionInputs(NamedTuple):
    is_wanted: Tensor  # (words,)


class Projection(nn.Module):
    def __init__(self, *, input_width: int, output_width: int) -> None:
        super().__init__()
        self.linear = nn.Linear(input_width, output_width)

    def forward(self, vectors: Tensor, inputs: ProjectionInputs) -> Tensor:
        return self.linear(vectors[inputs.is_wanted])
