package org.jmca.btl.ofi;

/** Those of libfabric's headers, under the same names. */
final class Constants {
  // Capabilities, kinds of access and flags.
  static final long FI_MSG = 1L << 1;
  static final long FI_RMA = 1L << 2;
  static final long FI_ATOMIC = 1L << 4;
  static final long FI_READ = 1L << 8;
  static final long FI_WRITE = 1L << 9;
  static final long FI_RECV = 1L << 10;
  static final long FI_SEND = 1L << 11;
  static final long FI_REMOTE_READ = 1L << 12;
  static final long FI_REMOTE_WRITE = 1L << 13;
  static final long FI_COMPLETION = 1L << 24;
  static final long FI_DELIVERY_COMPLETE = 1L << 28;
  static final long FI_LOCAL_COMM = 1L << 51;
  static final long FI_REMOTE_COMM = 1L << 52;
  static final long FI_ORDER_SAS = 1L << 8;

  // What a provider may demand.
  static final long FI_CONTEXT2 = 1L << 52;
  static final long FI_MSG_PREFIX = 1L << 58;
  static final long FI_CONTEXT = 1L << 59;
  static final long FI_MR_LOCAL = 1L << 2;
  static final long FI_MR_VIRT_ADDR = 1L << 4;
  static final long FI_MR_ALLOCATED = 1L << 5;
  static final long FI_MR_PROV_KEY = 1L << 6;
  static final long FI_MR_ENDPOINT = 1L << 9;

  static final int FI_EP_RDM = 3;
  static final int FI_THREAD_DOMAIN = 3;
  static final int FI_RM_ENABLED = 2;
  static final int FI_AV_TABLE = 2;
  static final int FI_CQ_FORMAT_MSG = 2;
  static final int FI_ENABLE = 6;

  static final int FI_EAGAIN = 11;
  static final int FI_EBUSY = 16;
  static final int FI_EAVAIL = 259;

  static final int FI_INT32 = 4;
  static final int FI_UINT32 = 5;
  static final int FI_INT64 = 6;
  static final int FI_UINT64 = 7;
  static final int FI_FLOAT = 8;
  static final int FI_DOUBLE = 9;

  static final int FI_MIN = 0;
  static final int FI_MAX = 1;
  static final int FI_SUM = 2;
  static final int FI_PROD = 3;
  static final int FI_BOR = 6;
  static final int FI_BAND = 7;
  static final int FI_BXOR = 9;
  static final int FI_ATOMIC_READ = 10;
  static final int FI_ATOMIC_WRITE = 11;
  static final int FI_CSWAP = 12;

  static final long FI_ADDR_UNSPEC = -1;

  // Room for a structure. Later releases add members at the end.
  static final int SIZEOF_FI_CONTEXT2 = 64;
  static final int SIZEOF_FI_CQ_MSG_ENTRY = 24;
  static final int SIZEOF_FI_MSG_RMA = 64;
  static final int SIZEOF_FI_RMA_IOV = 24;
  static final int SIZEOF_IOVEC = 16;

  /** For the attributes of a queue or an address vector, and for an error's entry. */
  static final int ROOM_FOR_ATTRIBUTES = 256;

  private Constants() {}
}
