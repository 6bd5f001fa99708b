#include "train/torch_ops.h"

#include <ATen/Context.h>
#include <ATen/core/Tensor.h>
#include <ATen/core/ivalue.h>  // Before the operators, or clang meets a vector of this type while it is incomplete.
#include <ATen/ops/addmm.h>
#include <ATen/ops/dropout.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/segment_reduce.h>

#include <cmath>
#include <numbers>

#include "base/hash.h"

namespace tracevic::train {
namespace {

at::Tensor index_tensor(const model::Index& index, const at::Tensor& beside) {
  const at::Tensor borrowed = at::from_blob(const_cast<int*>(index.data()), {std::ssize(index)}, at::kInt);
  return borrowed.to(at::kLong).to(beside.device(), at::kLong, /*non_blocking=*/true);
}

/// `how` is "sum" or "max". An empty run gives `initial`.
at::Tensor reduce(const at::Tensor& x, const model::Segments& runs, const char* how, float initial) {
  if (x.numel() == 0) return x.new_zeros({runs.count(), x.size(1)});
  return at::segment_reduce(x, how, {}, {}, index_tensor(runs.starts, x), /*axis=*/0, /*unsafe=*/true, initial);
}

at::Tensor split_heads(const at::Tensor& x, int64_t heads) {
  return x.reshape({x.size(0), heads, x.size(1) / heads});
}

model::Matrix draw(int rows, int columns, model::Init init, model::Random random) {
  model::Matrix matrix(rows, columns);
  for (float& value : matrix.values()) {
    const float radius = std::sqrt(-2 * std::log(1 - random.unit()));
    value = init.mean + init.deviation * radius * std::cos(2 * std::numbers::pi_v<float> * random.unit());
  }
  return matrix;
}

/// Several times as fast as LibTorch's own on a CPU, which draws a whole random number for each element.
model::Matrix dropout_mask(int rows, int columns, float rate, model::Random& random) {
  model::Matrix mask(rows, columns);
  std::vector<uint64_t> bits((mask.size() + 7) / 8);
  for (uint64_t& word : bits) word = random.next();
  const auto threshold = static_cast<uint8_t>(std::lround(rate * 255));
  const float scale = 256.0F / (256 - threshold);
  const auto* draws = reinterpret_cast<const uint8_t*>(bits.data());
  // 1 from the threshold on and 0 below it, with no branch to mispredict.
  const auto keep = [=](int byte) { return static_cast<float>((byte + 256 - threshold) >> 8) * scale; };
  std::transform(draws, draws + mask.size(), mask.row(0), keep);
  return mask;
}

}  // namespace

TorchTensor::TorchTensor(at::Tensor tensor) : tensor_(std::make_shared<at::Tensor>(std::move(tensor))) {}

int TorchTensor::rows() const {
  return static_cast<int>(tensor_->size(0));
}

int TorchTensor::columns() const {
  return static_cast<int>(tensor_->size(1));
}

TorchOps TorchOps::for_training(const std::vector<std::string>& trained, float dropout, uint64_t seed) const {
  TorchOps copy = *this;
  for (const std::string& name : trained) {
    copy.parameters_.at(name) = Tensor(parameters_.at(name)->detach().set_requires_grad(true));
  }
  copy.dropout_ = dropout;
  copy.random_ = model::Random(seed);
  if (device_.cuda) at::manual_seed(seed);
  return copy;
}

TorchTensor TorchOps::input(const model::Matrix& matrix) const {
  const at::Tensor shared = at::from_blob(
      const_cast<float*>(matrix.row(0)), {matrix.rows(), matrix.columns()}, [matrix](void*) {}, at::kFloat);
  return Tensor(device_.cuda ? shared.to(at::kCUDA, at::kFloat, /*non_blocking=*/true) : shared);
}

model::Matrix TorchOps::output(const Tensor& x) {
  const at::Tensor here = x->detach().cpu().contiguous();
  return {x.rows(), x.columns(), {here.data_ptr<float>(), static_cast<size_t>(here.numel())}};
}

TorchTensor TorchOps::weight(const std::string& name, int rows, int columns, model::Init init) {
  auto found = parameters_.find(name);
  if (found == parameters_.end()) {
    const model::Matrix values = initial_.contains(name)
                                     ? model::find_weight(initial_, name, rows, columns)
                                     : draw(rows, columns, init, model::Random(hash_mix(seed_, hash_text(name))));
    found = parameters_.emplace(name, Tensor(input(values)->clone())).first;
    if (init.selects) selectors_.insert(name);
  }
  return found->second;
}

TorchTensor TorchOps::linear(const Tensor& x, const Tensor& weight, const Tensor& bias) {
  return Tensor(at::addmm(bias->squeeze(0), *x, weight->t()));
}

TorchTensor TorchOps::add(const Tensor& a, const Tensor& b) {
  return Tensor(a->add(*b));
}

TorchTensor TorchOps::multiply(const Tensor& a, const Tensor& b) {
  return Tensor(a->mul(*b));
}

TorchTensor TorchOps::gelu(const Tensor& x) {
  return Tensor(at::gelu(*x));
}

TorchTensor TorchOps::normalize(const Tensor& x, const Tensor& gain, const Tensor& bias, float epsilon) {
  return Tensor(at::layer_norm(*x, {x->size(1)}, gain->squeeze(0), bias->squeeze(0), epsilon));
}

TorchTensor TorchOps::dropout(const Tensor& x) {
  if (dropout_ == 0) return x;
  if (device_.cuda) return Tensor(at::dropout(*x, dropout_, /*train=*/true));
  return multiply(x, input(dropout_mask(x.rows(), x.columns(), dropout_, random_)));
}

TorchTensor TorchOps::gather(const Tensor& x, const model::Index& index) {
  return Tensor(x->index_select(0, index_tensor(index, *x)));
}

TorchTensor TorchOps::look_up(const Tensor& x, const model::Index& index) {
  return Tensor(x->gather(0, index_tensor(index, *x).view({std::ssize(index) / x.columns(), x.columns()})));
}

TorchTensor TorchOps::pool(const Tensor& x, const model::Segments& runs, model::Pooling pooling) {
  return Tensor(reduce(*x, runs, pooling == model::Pooling::kSum ? "sum" : "max", 0));
}

TorchTensor TorchOps::dot(const Tensor& a, const Tensor& b, int heads) {
  return Tensor(split_heads(a->mul(*b), heads).sum(2));
}

TorchTensor TorchOps::attend(const Tensor& scores, const Tensor& values, const model::Segments& runs) {
  const at::Tensor owners = index_tensor(runs.owners(), *scores);
  const at::Tensor maxima = reduce(scores->detach(), runs, "max", std::numeric_limits<float>::lowest());
  const at::Tensor powers = scores->sub(maxima.index_select(0, owners)).exp();
  const at::Tensor shares = powers.div(reduce(powers, runs, "sum", 0).index_select(0, owners));
  return Tensor(reduce(split_heads(*values, scores.columns()).mul(shares.unsqueeze(2)).flatten(1), runs, "sum", 0));
}

TorchTensor TorchOps::attention(const Tensor& query, const Tensor& key, const Tensor& value,
                                const model::Segments& runs, int heads) const {
  if (runs.rows() == 0) return value;
  int longest = 0;
  for (int run = 0; run < runs.count(); ++run) longest = std::max(longest, runs.length(run));

  // Runs are padded to one length with copies of row 0, which the mask hides.
  model::Index sources(static_cast<size_t>(runs.count()) * longest);
  model::Index places(runs.rows());
  model::Matrix mask = model::Matrix::filled(runs.count(), longest, -1e4F);
  for (int run = 0; run < runs.count(); ++run) {
    for (int i = 0; i < runs.length(run); ++i) {
      sources[run * longest + i] = runs.starts[run] + i;
      places[runs.starts[run] + i] = run * longest + i;
      mask.row(run)[i] = 0;
    }
  }
  const int width = query.columns() / heads;
  const at::Tensor padding = index_tensor(sources, *query);
  const auto pad = [&](const at::Tensor& x) {
    return x.index_select(0, padding).view({runs.count(), longest, heads, width}).transpose(1, 2);
  };
  at::Tensor scores = pad(query->mul(1 / std::sqrt(width))).matmul(pad(*key).transpose(2, 3));
  scores = scores.add(input(mask)->view({runs.count(), 1, 1, longest}));
  const at::Tensor mixed = scores.softmax(3).matmul(pad(*value)).transpose(1, 2).reshape({-1, query.columns()});
  return gather(Tensor(mixed), places);
}

}  // namespace tracevic::train
