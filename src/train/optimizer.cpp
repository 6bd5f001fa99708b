#include "train/optimizer.h"

#include <ATen/core/Tensor.h>
#include <ATen/core/ivalue.h>  // Before the operators, or clang meets a vector of this type while it is incomplete.
#include <ATen/ops/cat.h>

#include <cmath>

namespace tracevic::train {
namespace {

constexpr double kMomentum = 0.9;
constexpr double kSquareMomentum = 0.99;
constexpr double kEpsilon = 1e-8;

at::Tensor join(std::vector<at::Tensor> tensors) {
  for (at::Tensor& tensor : tensors) tensor = tensor.reshape({1, tensor.numel()});
  return at::cat(tensors, 1);
}

}  // namespace

/// Each buffer is one row, with a place for every number that is trained.
struct Optimizer::Buffers {
  at::Tensor weights, rates, decay_rates, average, momentum, squares;
  std::vector<std::pair<at::Tensor, float>> selectors;  // With their learning rates.

  std::map<std::string, at::Tensor> saved() const {
    return {{"optimizer.average", average}, {"optimizer.momentum", momentum}, {"optimizer.squares", squares}};
  }
};

Optimizer::Optimizer(const TorchOps& ops, const std::map<std::string, float>& rates)
    : ops_(ops), buffers_(std::make_unique<Buffers>()) {
  Buffers& all = *buffers_;
  std::vector<at::Tensor> parameters;
  parameters.reserve(rates.size());
  for (const auto& [name, rate] : rates) parameters.push_back(*ops.parameters().at(names_.emplace_back(name)));
  all.weights = join(parameters);
  all.average = all.weights.clone();
  for (at::Tensor* zeros : {&all.rates, &all.decay_rates, &all.momentum, &all.squares}) {
    *zeros = all.weights.new_zeros(all.weights.sizes());
  }
  int64_t offset = 0;
  for (const auto& [name, rate] : rates) {
    const at::Tensor& parameter = *ops.parameters().at(name);
    const auto place = [&](const at::Tensor& buffer) { return buffer.narrow(1, offset, parameter.numel()); };
    place(all.rates).fill_(rate);
    if (parameter.size(0) > 1) place(all.decay_rates).fill_(rate);
    parameter.set_data(place(all.weights).view(parameter.sizes()));
    if (ops.selects(name)) all.selectors.emplace_back(parameter, rate);
    offset += parameter.numel();
  }
}

Optimizer::~Optimizer() = default;

TorchTensor Optimizer::gradient(const TorchOps& learner, const std::vector<TorchTensor>& outputs,
                                const std::vector<model::Matrix>& slopes) const {
  std::vector<at::Tensor> ends;
  std::vector<at::Tensor> end_slopes;
  for (size_t i = 0; i < outputs.size(); ++i) {
    ends.push_back(*outputs[i]);
    end_slopes.push_back(*learner.input(slopes[i]));
  }
  join(ends).backward(join(end_slopes));

  std::vector<at::Tensor> parts;
  for (const std::string& name : names_) {
    const at::Tensor& parameter = *learner.parameters().at(name);
    parts.push_back(parameter.grad().defined() ? parameter.grad() : parameter.new_zeros(parameter.sizes()));
    parameter.mutable_grad().reset();
  }
  return TorchTensor(join(parts));
}

void Optimizer::step(const std::vector<TorchTensor>& gradients, const Step& step) {
  Buffers& all = *buffers_;
  const at::Tensor gradient = gradients.front()->clone();
  for (size_t i = 1; i < gradients.size(); ++i) gradient.add_(*gradients[i]);
  gradient.div_(gradient.view(-1).dot(gradient.view(-1)).sqrt_().div_(step.clip).clamp_min_(1));

  all.momentum.mul_(kMomentum).add_(gradient, 1 - kMomentum);
  all.squares.mul_(kSquareMomentum).addcmul_(gradient, gradient, 1 - kSquareMomentum);
  const at::Tensor spread = all.squares.div(1 - std::pow(kSquareMomentum, step.number)).sqrt_().add_(kEpsilon);
  all.weights.addcmul_(all.weights, all.decay_rates, -step.rate * step.weight_decay);
  all.weights.addcdiv_(all.momentum.mul(all.rates), spread, -step.rate / (1 - std::pow(kMomentum, step.number)));
  for (const auto& [weight, rate] : all.selectors) {
    const at::Tensor sizes = weight.mul(weight).mean(0, /*keepdim=*/true).sqrt_().add_(kEpsilon);
    weight.mul_(sizes.sub(step.rate * rate * step.selection).clamp_min_(0).div_(sizes));
  }
  all.average.mul_(1 - step.average_share).add_(all.weights, step.average_share);
}

void Optimizer::swap_average() {
  const at::Tensor weights = buffers_->weights.clone();
  buffers_->weights.copy_(buffers_->average);
  buffers_->average.copy_(weights);
}

model::Weights Optimizer::state() const {
  model::Weights state;
  for (const auto& [name, buffer] : buffers_->saved()) state[name] = TorchOps::output(TorchTensor(buffer));
  return state;
}

void Optimizer::restore(const model::Weights& state) {
  for (const auto& [name, buffer] : buffers_->saved()) {
    buffer.copy_(*ops_.input(model::find_weight(state, name, 1, static_cast<int>(buffer.numel()))));
  }
}

}  // namespace tracevic::train
