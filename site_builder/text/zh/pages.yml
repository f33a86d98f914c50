counts:
  part: 本指标计入总分，属于“{part}”部分。
  listed: 本指标计入总分，是参与平均的指标之一。
  weight: 它在其中的权重为 {weight}，一般指标的权重为 1。
  range: 计入总分之前，先把它从 {low:g} 至 {high:g} 的范围线性映射，超出范围的分数截断。
  credit: 本指标作为系数计入总分：它不与其他指标一起平均，而是与每个视频的总分相乘。
  no_weights: 本指标未计入总分：缺少它所用网络的权重文件，因此没有任何视频在本指标上有分数。
  no_video: 本指标不计入总分：它不适用于其中任何视频。
  waived: 本指标不计入总分：这里允许静止视频。
  not_counted: 本指标不计入总分。
  suites: "{suites}："
  chip_some: 在部分测试集中计入总分
  chip_credit: 与总分相乘
  chip_left_out: 未计入总分
metric_page:
  distance: 排行榜显示的是 {unit} 上的距离，越低越好。单个视频没有分数，因此没有示例对。
  in_unit: 排行榜显示各视频原始值（{unit}）的平均值，{direction}越好。总分和示例使用的是 0 到 1 的分数。
  higher: 越高
  lower: 越低
  idle: 已启用但在本站无可评测内容的指标
  idle_text: 这些指标不适用于本基准的任何用例或视频。它们另有所需，例如参考视频、相机位姿或更长的视频。
  see_examples: 查看示例视频
manual:
  untranslated: 本页没有中文版，以下为英文原文。
search_words:
  validity: 有效性, 效度, 盲区, 盲点, human, 刷分
  method: 总分, 名次
permalink: 本节的链接
