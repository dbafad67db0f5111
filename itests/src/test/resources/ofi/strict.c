/*
 * A libfabric that is as demanding as a hardware provider may be, on top of a software one. It wants
 * contexts, a prefix, local registration, its own keys and regions that are bound to the endpoint. It
 * has short messages, is often busy, and completes out of order. It aborts if a rule is broken.
 *
 * With STRICT_SENDS=n, each completion of a send after the nth is an error.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <rdma/fi_atomic.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_rma.h>

#define MODES (FI_CONTEXT2 | FI_MSG_PREFIX)
#define MR_MODES (FI_MR_LOCAL | FI_MR_PROV_KEY | FI_MR_ALLOCATED | FI_MR_ENDPOINT)
#define PREFIX 24
#define LONGEST 100000
#define LONGEST_INJECTED 56
#define MAGIC 0x5712c7
#define REQUIRE(holds) \
  if (!(holds)) fprintf(stderr, "%s: not %s\n", __func__, #holds), abort()
#define MAY_BE_BUSY \
  if (rand() % 8 == 0) return -FI_EAGAIN

/* Each object gets copies of its tables, with the originals behind them. */
#define TABLE(name, type) typedef struct { type patched; type *real; void *state; } name
#define PATCH(name, member) \
  ({ name *table = calloc(1, sizeof *table); \
     table->patched = *(member); table->real = (member); (member) = &table->patched; &table->patched; })
#define REAL(name, member) (((name *) (member))->real)
#define STATE(name, member) (((name *) (member))->state)
TABLE(fid_table, struct fi_ops);
TABLE(fabric_table, struct fi_ops_fabric);
TABLE(domain_table, struct fi_ops_domain);
TABLE(mr_table, struct fi_ops_mr);
TABLE(cq_table, struct fi_ops_cq);
TABLE(msg_table, struct fi_ops_msg);
TABLE(rma_table, struct fi_ops_rma);
TABLE(atomic_table, struct fi_ops_atomic);

struct region {
  int magic, is_bound, is_enabled;
  const char *start, *end;
  uint64_t access;
};

static void require_registered(const void *buf, size_t len, void *desc, uint64_t access) {
  struct region *region = desc;
  REQUIRE(region && region->magic == MAGIC && region->is_enabled && (region->access & access));
  REQUIRE((const char *) buf >= region->start && (const char *) buf + len <= region->end);
}

/* The context is the provider's until its completion. */
static ssize_t keep(void *context, ssize_t status) {
  if (status == 0) {
    long *words = context;
    REQUIRE(words && words[7] != MAGIC);
    memset(context, 0xab, sizeof(struct fi_context2));
    words[7] = MAGIC;
  }
  return status;
}

static ssize_t strict_recv(struct fid_ep *ep, void *buf, size_t len, void *desc, fi_addr_t from, void *context) {
  require_registered(buf, len, desc, FI_RECV);
  MAY_BE_BUSY;
  memset(buf, 0xcd, PREFIX);
  return keep(context, REAL(msg_table, ep->msg)->recv(ep, (char *) buf + PREFIX, len - PREFIX, NULL, from, context));
}

static ssize_t strict_send(struct fid_ep *ep, const void *buf, size_t len, void *desc, fi_addr_t to, void *context) {
  require_registered(buf, len, desc, FI_SEND);
  REQUIRE(len >= PREFIX && len - PREFIX <= LONGEST);
  MAY_BE_BUSY;
  memset((void *) buf, 0xcd, PREFIX);
  return keep(context, REAL(msg_table, ep->msg)->send(ep, (char *) buf + PREFIX, len - PREFIX, NULL, to, context));
}

static ssize_t strict_inject(struct fid_ep *ep, const void *buf, size_t len, fi_addr_t to) {
  REQUIRE(len >= PREFIX && len - PREFIX <= LONGEST_INJECTED);
  MAY_BE_BUSY;
  return REAL(msg_table, ep->msg)->inject(ep, (char *) buf + PREFIX, len - PREFIX, to);
}

static ssize_t strict_read(struct fid_ep *ep, void *buf, size_t len, void *desc, fi_addr_t from, uint64_t addr,
                           uint64_t key, void *context) {
  require_registered(buf, len, desc, FI_READ);
  REQUIRE(len <= LONGEST);
  MAY_BE_BUSY;
  return keep(context, REAL(rma_table, ep->rma)->read(ep, buf, len, NULL, from, addr, key, context));
}

static ssize_t strict_writemsg(struct fid_ep *ep, const struct fi_msg_rma *msg, uint64_t flags) {
  struct fi_msg_rma plain = *msg;
  void *none = NULL;
  require_registered(msg->msg_iov->iov_base, msg->msg_iov->iov_len, msg->desc[0], FI_WRITE);
  REQUIRE(msg->iov_count == 1 && msg->msg_iov->iov_len <= LONGEST && (flags & FI_DELIVERY_COMPLETE));
  MAY_BE_BUSY;
  plain.desc = &none;
  return keep(msg->context, REAL(rma_table, ep->rma)->writemsg(ep, &plain, flags));
}

static size_t size_of(enum fi_datatype type) {
  return type == FI_INT32 || type == FI_UINT32 || type == FI_FLOAT ? 4 : 8;
}

static ssize_t strict_readwrite(struct fid_ep *ep, const void *buf, size_t count, void *desc, void *result,
                                void *result_desc, fi_addr_t to, uint64_t addr, uint64_t key,
                                enum fi_datatype type, enum fi_op op, void *context) {
  require_registered(buf, count * size_of(type), desc, FI_WRITE);
  require_registered(result, count * size_of(type), result_desc, FI_READ);
  MAY_BE_BUSY;
  return keep(context, REAL(atomic_table, ep->atomic)
                           ->readwrite(ep, buf, count, NULL, result, NULL, to, addr, key, type, op, context));
}

static ssize_t strict_compwrite(struct fid_ep *ep, const void *buf, size_t count, void *desc, const void *compare,
                                void *compare_desc, void *result, void *result_desc, fi_addr_t to, uint64_t addr,
                                uint64_t key, enum fi_datatype type, enum fi_op op, void *context) {
  require_registered(buf, count * size_of(type), desc, FI_WRITE);
  require_registered(compare, count * size_of(type), compare_desc, FI_WRITE);
  require_registered(result, count * size_of(type), result_desc, FI_READ);
  MAY_BE_BUSY;
  return keep(context, REAL(atomic_table, ep->atomic)
                           ->compwrite(ep, buf, count, NULL, compare, NULL, result, NULL, to, addr, key, type, op, context));
}

static ssize_t strict_cq_read(struct fid_cq *cq, void *buf, size_t count) {
  static long sends;
  const char *most_sends = getenv("STRICT_SENDS");
  struct fi_cq_msg_entry *entries = buf;
  if (STATE(cq_table, cq->ops)) return -FI_EAVAIL;
  MAY_BE_BUSY;
  ssize_t found = REAL(cq_table, cq->ops)->read(cq, buf, most_sends ? 1 : count);
  for (ssize_t i = 0; i < found; i++) {
    ((long *) entries[i].op_context)[7] = 0;
    entries[i].len = entries[i].flags & FI_RECV ? entries[i].len + PREFIX : 0xdead;
    if (most_sends && (entries[i].flags & FI_SEND) && ++sends > atol(most_sends)) {
      STATE(cq_table, cq->ops) = entries[i].op_context;
      return -FI_EAVAIL;
    }
  }
  for (ssize_t i = 0; i < found / 2; i++) {
    struct fi_cq_msg_entry first = entries[i];
    entries[i] = entries[found - 1 - i];
    entries[found - 1 - i] = first;
  }
  return found;
}

static ssize_t strict_cq_readerr(struct fid_cq *cq, struct fi_cq_err_entry *entry, uint64_t flags) {
  if (!STATE(cq_table, cq->ops)) {
    ssize_t found = REAL(cq_table, cq->ops)->readerr(cq, entry, flags);
    if (found == 1 && entry->op_context) ((long *) entry->op_context)[7] = 0;
    return found;
  }
  entry->op_context = STATE(cq_table, cq->ops);
  entry->err = FI_ECONNRESET;
  STATE(cq_table, cq->ops) = NULL;
  return 1;
}

static int strict_mr_bind(struct fid *mr, struct fid *ep, uint64_t flags) {
  REQUIRE(ep->fclass == FI_CLASS_EP && flags == 0);
  ((struct region *) STATE(fid_table, mr->ops))->is_bound = 1;
  return 0;
}

static int strict_mr_control(struct fid *mr, int command, void *argument) {
  struct region *region = STATE(fid_table, mr->ops);
  REQUIRE(command == FI_ENABLE && !argument && region->is_bound);
  region->is_enabled = 1;
  return 0;
}

static int strict_mr_close(struct fid *mr) {
  struct region *region = STATE(fid_table, mr->ops);
  REQUIRE(region->magic == MAGIC && region->is_enabled);
  region->magic = 0;
  mr->ops = REAL(fid_table, mr->ops);
  return fi_close(mr);
}

static int strict_mr_reg(struct fid *fid, const void *buf, size_t len, uint64_t access, uint64_t offset,
                         uint64_t requested_key, uint64_t flags, struct fid_mr **mr, void *context) {
  static _Atomic uint64_t keys;
  struct fid_domain *domain = (struct fid_domain *) fid;
  (void) requested_key;
  int status = REAL(mr_table, domain->mr)->reg(fid, buf, len, access, offset, ++keys, flags, mr, context);
  if (status == 0) {
    struct region *region = malloc(sizeof *region);
    *region = (struct region){MAGIC, 0, 0, buf, (const char *) buf + len, access};
    struct fi_ops *ops = PATCH(fid_table, (*mr)->fid.ops);
    ops->bind = strict_mr_bind;
    ops->control = strict_mr_control;
    ops->close = strict_mr_close;
    STATE(fid_table, ops) = (*mr)->mem_desc = region;
  }
  return status;
}

/* What the provider below had said. */
static struct fi_info *lenient(const struct fi_info *info) {
  struct fi_info *copy = fi_dupinfo(info);
  copy->mode &= ~MODES;
  copy->ep_attr->msg_prefix_size = 0;
  copy->domain_attr->mr_mode &= ~MR_MODES;
  return copy;
}

static int strict_endpoint(struct fid_domain *domain, struct fi_info *info, struct fid_ep **ep, void *context) {
  int status = REAL(domain_table, domain->ops)->endpoint(domain, lenient(info), ep, context);
  if (status == 0) {
    struct fi_ops_msg *msg = PATCH(msg_table, (*ep)->msg);
    msg->recv = strict_recv;
    msg->send = strict_send;
    msg->inject = strict_inject;
    struct fi_ops_rma *rma = PATCH(rma_table, (*ep)->rma);
    rma->read = strict_read;
    rma->writemsg = strict_writemsg;
    struct fi_ops_atomic *atomic = PATCH(atomic_table, (*ep)->atomic);
    atomic->readwrite = strict_readwrite;
    atomic->compwrite = strict_compwrite;
  }
  return status;
}

static int strict_cq_open(struct fid_domain *domain, struct fi_cq_attr *attr, struct fid_cq **cq, void *context) {
  int status = REAL(domain_table, domain->ops)->cq_open(domain, attr, cq, context);
  if (status == 0) {
    struct fi_ops_cq *ops = PATCH(cq_table, (*cq)->ops);
    ops->read = strict_cq_read;
    ops->readerr = strict_cq_readerr;
  }
  return status;
}

static int strict_domain(struct fid_fabric *fabric, struct fi_info *info, struct fid_domain **domain, void *context) {
  int status = REAL(fabric_table, fabric->ops)->domain(fabric, lenient(info), domain, context);
  if (status == 0) {
    struct fi_ops_domain *ops = PATCH(domain_table, (*domain)->ops);
    ops->endpoint = strict_endpoint;
    ops->cq_open = strict_cq_open;
    PATCH(mr_table, (*domain)->mr)->reg = strict_mr_reg;
  }
  return status;
}

/* A layered provider calls these for the one below it. */
static int is_in_libfabric(void *caller) {
  Dl_info found;
  return dladdr(caller, &found) && strstr(found.dli_fname, "libfabric.so");
}

int fi_fabric(struct fi_fabric_attr *attr, struct fid_fabric **fabric, void *context) {
  int status = ((typeof(&fi_fabric)) dlsym(RTLD_NEXT, "fi_fabric"))(attr, fabric, context);
  if (status == 0 && !is_in_libfabric(__builtin_return_address(0))) {
    PATCH(fabric_table, (*fabric)->ops)->domain = strict_domain;
  }
  return status;
}

int fi_getinfo(uint32_t version, const char *node, const char *service, uint64_t flags, const struct fi_info *hints,
               struct fi_info **found) {
  int status = ((typeof(&fi_getinfo)) dlsym(RTLD_NEXT, "fi_getinfo"))(version, node, service, flags, hints, found);
  if (is_in_libfabric(__builtin_return_address(0))) return status;
  REQUIRE((hints->mode & MODES) == MODES && (hints->domain_attr->mr_mode & MR_MODES) == MR_MODES);
  for (struct fi_info *info = status == 0 ? *found : NULL; info; info = info->next) {
    info->mode |= MODES;
    info->domain_attr->mr_mode |= MR_MODES;
    info->ep_attr->msg_prefix_size = PREFIX;
    info->ep_attr->max_msg_size = LONGEST;
    info->tx_attr->inject_size = LONGEST_INJECTED;
  }
  return status;
}
