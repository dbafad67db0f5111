package org.jmca.btl.ofi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;

/**
 * The members of libfabric's structures that are used, as 64-bit systems lay them out in every
 * release.
 */
@SuppressWarnings("restricted")
enum Field {
  INFO_NEXT("fi_info", "next", 0),
  INFO_CAPS("fi_info", "caps", 8),
  INFO_MODE("fi_info", "mode", 16),
  INFO_TX_ATTR("fi_info", "tx_attr", 72),
  INFO_RX_ATTR("fi_info", "rx_attr", 80),
  INFO_EP_ATTR("fi_info", "ep_attr", 88),
  INFO_DOMAIN_ATTR("fi_info", "domain_attr", 96),
  INFO_FABRIC_ATTR("fi_info", "fabric_attr", 104),
  TX_OP_FLAGS("fi_tx_attr", "op_flags", 16),
  TX_MSG_ORDER("fi_tx_attr", "msg_order", 24),
  TX_INJECT_SIZE("fi_tx_attr", "inject_size", 40),
  TX_SIZE("fi_tx_attr", "size", 48),
  RX_MSG_ORDER("fi_rx_attr", "msg_order", 24),
  RX_SIZE("fi_rx_attr", "size", 48),
  ENDPOINT_TYPE("fi_ep_attr", "type", 0, 4),
  ENDPOINT_MAX_MSG_SIZE("fi_ep_attr", "max_msg_size", 16),
  ENDPOINT_MSG_PREFIX_SIZE("fi_ep_attr", "msg_prefix_size", 24),
  DOMAIN_NAME("fi_domain_attr", "name", 8),
  DOMAIN_THREADING("fi_domain_attr", "threading", 16, 4),
  DOMAIN_RESOURCE_MGMT("fi_domain_attr", "resource_mgmt", 28, 4),
  DOMAIN_AV_TYPE("fi_domain_attr", "av_type", 32, 4),
  DOMAIN_MR_MODE("fi_domain_attr", "mr_mode", 36, 4),
  DOMAIN_MR_KEY_SIZE("fi_domain_attr", "mr_key_size", 40),
  DOMAIN_CAPS("fi_domain_attr", "caps", 136),
  FABRIC_PROV_NAME("fi_fabric_attr", "prov_name", 16),
  AV_TYPE("fi_av_attr", "type", 0, 4),
  AV_COUNT("fi_av_attr", "count", 8),
  CQ_SIZE("fi_cq_attr", "size", 0),
  CQ_FORMAT("fi_cq_attr", "format", 16, 4),
  ENTRY_OP_CONTEXT("fi_cq_msg_entry", "op_context", 0),
  ENTRY_LEN("fi_cq_msg_entry", "len", 16),
  ERROR_OP_CONTEXT("fi_cq_err_entry", "op_context", 0),
  ERROR_ERR("fi_cq_err_entry", "err", 56, 4),
  IOV_IOV_BASE("iovec", "iov_base", 0),
  IOV_IOV_LEN("iovec", "iov_len", 8),
  REMOTE_ADDR("fi_rma_iov", "addr", 0),
  REMOTE_LEN("fi_rma_iov", "len", 8),
  REMOTE_KEY("fi_rma_iov", "key", 16),
  WRITE_MSG_IOV("fi_msg_rma", "msg_iov", 0),
  WRITE_DESC("fi_msg_rma", "desc", 8),
  WRITE_IOV_COUNT("fi_msg_rma", "iov_count", 16),
  WRITE_ADDR("fi_msg_rma", "addr", 24),
  WRITE_RMA_IOV("fi_msg_rma", "rma_iov", 32),
  WRITE_RMA_IOV_COUNT("fi_msg_rma", "rma_iov_count", 40),
  WRITE_CONTEXT("fi_msg_rma", "context", 48),
  WRITE_DATA("fi_msg_rma", "data", 56),
  MR_MEM_DESC("fid_mr", "mem_desc", 24),
  MR_KEY("fid_mr", "key", 32),
  FID_OPS("fid", "ops", 16),
  OPS_CLOSE("fi_ops", "close", 8),
  OPS_BIND("fi_ops", "bind", 16),
  OPS_CONTROL("fi_ops", "control", 24),
  OF_FABRIC_OPS("fid_fabric", "ops", 24),
  OPEN_DOMAIN("fi_ops_fabric", "domain", 8),
  OF_DOMAIN_OPS("fid_domain", "ops", 24),
  OF_DOMAIN_MR("fid_domain", "mr", 32),
  OPEN_AV("fi_ops_domain", "av_open", 8),
  OPEN_CQ("fi_ops_domain", "cq_open", 16),
  OPEN_ENDPOINT("fi_ops_domain", "endpoint", 24),
  CALL_REG("fi_ops_mr", "reg", 8),
  OF_AV_OPS("fid_av", "ops", 24),
  CALL_INSERT("fi_ops_av", "insert", 8),
  OF_CQ_OPS("fid_cq", "ops", 24),
  CALL_CQ_READ("fi_ops_cq", "read", 8),
  CALL_CQ_READERR("fi_ops_cq", "readerr", 24),
  OF_ENDPOINT_CM("fid_ep", "cm", 32),
  OF_ENDPOINT_MSG("fid_ep", "msg", 40),
  OF_ENDPOINT_RMA("fid_ep", "rma", 48),
  OF_ENDPOINT_ATOMIC("fid_ep", "atomic", 64),
  CALL_GETNAME("fi_ops_cm", "getname", 16),
  CALL_RECV("fi_ops_msg", "recv", 8),
  CALL_SEND("fi_ops_msg", "send", 32),
  CALL_INJECT("fi_ops_msg", "inject", 56),
  CALL_READ("fi_ops_rma", "read", 8),
  CALL_WRITEMSG("fi_ops_rma", "writemsg", 48),
  CALL_READWRITE("fi_ops_atomic", "readwrite", 40),
  CALL_COMPWRITE("fi_ops_atomic", "compwrite", 64),
  CALL_READWRITEVALID("fi_ops_atomic", "readwritevalid", 96),
  CALL_COMPWRITEVALID("fi_ops_atomic", "compwritevalid", 104);

  private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  final String struct;
  final String member;
  final int offset;
  final int bytes;

  Field(String struct, String member, int offset) {
    this(struct, member, offset, Long.BYTES);
  }

  Field(String struct, String member, int offset, int bytes) {
    this.struct = struct;
    this.member = member;
    this.offset = offset;
    this.bytes = bytes;
  }

  /** Of the structure at an address. */
  long get(long address) {
    return bytes == Long.BYTES
        ? ALL.get(JAVA_LONG, address + offset)
        : ALL.get(JAVA_INT, address + offset);
  }

  void set(long address, long value) {
    if (bytes == Long.BYTES) {
      ALL.set(JAVA_LONG, address + offset, value);
    } else {
      ALL.set(JAVA_INT, address + offset, (int) value);
    }
  }

  /** The function in a table of pointers. */
  MemorySegment function(long table) {
    return MemorySegment.ofAddress(get(table));
  }

  String text(long address) {
    return textAt(get(address));
  }

  static String textAt(long address) {
    return address == 0 ? "" : ALL.getString(address);
  }
}
