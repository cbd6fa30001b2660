"""What a measure can be told."""

from dataclasses import dataclass

from relatum.errors import RelatumError, unknown

OptionValue = bool | int | float | str


@dataclass(frozen=True)
class Option:
    name: str
    label: str
    help: str
    default: OptionValue
    choices: tuple[str, ...] = ()
    most: int = 2**31 - 1
    """Whole numbers run from 1 to this, and fractions from 0 to 1."""

    def checked(self, value: object) -> OptionValue:
        if self.choices:
            if not isinstance(value, str) or value not in self.choices:
                raise unknown(f"{self.name} option", str(value), self.choices)
            return value
        if isinstance(self.default, bool):
            if not isinstance(value, bool):
                raise RelatumError(
                    f"The option {self.name} must be true or false.", code="not_true_or_false"
                )
            return value
        if isinstance(self.default, float):
            if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
                raise RelatumError(
                    f"The option {self.name} must be a number from 0 to 1.", code="not_a_share"
                )
            return float(value)
        if type(value) is not int or not 1 <= value <= self.most:
            cause = f"The option {self.name} must be a whole number from 1 to {self.most:,}."
            raise RelatumError(cause, code="not_a_whole_number")
        return value
