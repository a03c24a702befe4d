"""What an XDSL file carries, as patches that turn the elements which we write into the author's.

A piece's place is three words: a host, a verb and a name. The host is one of its owner's elements, such as
`look`, or a path below that, such as `look/font`.

    set, unset    Give the host this attribute, or take it away.
    offer         Give it this attribute, unless the writer has.
    add, drop     Give it this child as it was written, or take the writer's away.
    text, order   Give it this text, or put its children in this order.
    says          Tell the writer something, which it applies itself.
"""
