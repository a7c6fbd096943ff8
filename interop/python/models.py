"""The types from which both Python servers generate their schemas."""

from datetime import date, time, timedelta
from decimal import Decimal
from enum import StrEnum
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Interface
from pathlib import Path
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import UUID4, UUID5, AwareDatetime, Base64Bytes, BaseModel, EmailStr, Field, HttpUrl, IPvAnyAddress, Json

Sku = Annotated[str, Field(pattern=r"^[A-Z]{3}-[0-9]{3}$")]
Quantity = Annotated[int, Field(ge=5, le=99)]


class Size(StrEnum):
    SMALL = "small"
    LARGE = "large"


class Address(BaseModel):
    city: str
    floor: int | None = None


class Card(BaseModel):
    kind: Literal["card"]
    expires: date


class Voucher(BaseModel):
    kind: Literal["voucher"]
    code: str


Payment = Annotated[Card | Voucher, Field(discriminator="kind")]


class Category(BaseModel):
    name: str
    children: list["Category"]


class LibraryTypes(BaseModel):
    at: AwareDatetime
    opens: time
    lasts: timedelta
    price: Decimal
    rounded: Annotated[Decimal, Field(gt=0, max_digits=5, decimal_places=2)]
    id: UUID
    random_id: UUID4
    email: EmailStr
    site: HttpUrl
    ipv4: IPv4Address
    ipv6: IPv6Address
    address: IPvAnyAddress
    network: IPv4Network
    interface: IPv6Interface
    named_id: UUID5
    embedded: Json[Category]
    path: Path
    blob: Base64Bytes
    pair: tuple[int, str]
    distinct: Annotated[set[Size], Field(min_length=2)]
    by_size: Annotated[dict[Size, int], Field(min_length=1)]
    anything: dict[str, Any]
    either: int | str
    level: Literal[1, 2]


class Receipt(BaseModel):
    sku: str
    quantity: int


class Signature(BaseModel):
    name: str
    copies: int = 2
