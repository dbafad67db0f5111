package org.jmca.spi.datatype;

/** The kinds of value that a type signature is made of. */
public enum Primitive {
  /** Reduces as an unsigned number. */
  BYTE(1, 1),
  SIGNED_BYTE(1, 1),
  PACKED(1, 1),
  BOOLEAN(1, 1),
  CHAR(2, 2),
  SHORT(2, 2),
  INT(4, 4),
  LONG(8, 8),
  FLOAT(4, 4),
  DOUBLE(8, 8),
  FLOAT_COMPLEX(8, 4),
  DOUBLE_COMPLEX(16, 8);

  private final int size;
  private final int width;

  Primitive(int size, int width) {
    this.size = size;
    this.width = width;
  }

  /** Bytes in one value. */
  public int size() {
    return size;
  }

  /** Bytes in each number of a value: its alignment, and the unit that a byte swap reverses. */
  public int width() {
    return width;
  }
}
