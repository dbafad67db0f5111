package org.jmca.spi;

/** The standard's error classes, with the numbers that Open MPI gives them. */
public enum ErrorClass {
  BUFFER(1, "invalid buffer"),
  COUNT(2, "invalid count"),
  TYPE(3, "invalid datatype"),
  TAG(4, "invalid tag"),
  COMM(5, "invalid communicator"),
  RANK(6, "invalid rank"),
  REQUEST(7, "invalid request"),
  ROOT(8, "invalid root"),
  GROUP(9, "invalid group"),
  OP(10, "invalid reduce operation"),
  TOPOLOGY(11, "invalid topology"),
  DIMS(12, "invalid dimensions"),
  ARG(13, "invalid argument"),
  UNKNOWN(14, "unknown error"),
  TRUNCATE(15, "message truncated"),
  OTHER(16, "error"),
  INTERN(17, "internal error"),
  IN_STATUS(18, "error code in status"),
  PENDING(19, "pending request"),
  ACCESS(20, "access denied"),
  AMODE(21, "invalid access mode"),
  ASSERT(22, "invalid assertion"),
  BAD_FILE(23, "bad file name"),
  BASE(24, "invalid base"),
  CONVERSION(25, "data conversion failed"),
  DISP(26, "invalid displacement"),
  DUP_DATAREP(27, "data representation exists"),
  FILE_EXISTS(28, "file exists"),
  FILE_IN_USE(29, "file in use"),
  FILE(30, "invalid file"),
  INFO_KEY(31, "invalid info key"),
  INFO_NOKEY(32, "no such info key"),
  INFO_VALUE(33, "invalid info value"),
  INFO(34, "invalid info object"),
  IO(35, "input or output failed"),
  KEYVAL(36, "invalid key value"),
  LOCKTYPE(37, "invalid lock type"),
  NAME(38, "no such service name"),
  NO_MEM(39, "out of memory"),
  NOT_SAME(40, "arguments differ between ranks"),
  NO_SPACE(41, "no space left"),
  NO_SUCH_FILE(42, "no such file"),
  PORT(43, "invalid port"),
  QUOTA(44, "quota exceeded"),
  READ_ONLY(45, "file is read-only"),
  RMA_CONFLICT(46, "conflicting window accesses"),
  RMA_SYNC(47, "wrong window synchronisation"),
  SERVICE(48, "invalid service name"),
  SIZE(49, "invalid size"),
  SPAWN(50, "could not spawn"),
  UNSUPPORTED_DATAREP(51, "unsupported data representation"),
  UNSUPPORTED_OPERATION(52, "unsupported operation"),
  WIN(53, "invalid window"),
  RMA_RANGE(68, "access outside the window"),
  RMA_ATTACH(69, "invalid window attachment"),
  RMA_FLAVOR(70, "wrong window flavour"),
  RMA_SHARED(71, "memory cannot be shared"),
  PROC_ABORTED(74, "a peer has ended"),
  PROC_FAILED(75, "a rank has failed"),
  PROC_FAILED_PENDING(76, "a rank has failed, and the receive is still pending"),
  REVOKED(77, "communicator revoked");

  private final int code;
  private final String summary;

  ErrorClass(int code, String summary) {
    this.code = code;
    this.summary = summary;
  }

  public int code() {
    return code;
  }

  /** Whether it tells of a lost rank or a revoked communicator, and not of a mistake. */
  public boolean isFault() {
    return this == PROC_FAILED || this == PROC_FAILED_PENDING || this == REVOKED;
  }

  /** Such as {@code MPI_ERR_RANK: invalid rank}. */
  public String describe() {
    return "MPI_ERR_" + name() + ": " + summary;
  }
}
