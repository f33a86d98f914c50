explore:
  needs_script: 本页需要 JavaScript。证据同时以普通文件形式发布，清单见
  nothing: 本站的测试集都没有逐视频证据。
  failed: 无法加载此视图。
  unknown: "本站没有 {name}，已改为显示其他内容。"
  cell: 分数
  case: 用例
  model: 模型
  versus: 两两对比
  views: 视图
  metric: 指标
  against: 对比对象
  score: 分数
  note: 备注
  distribution: 分数分布
  mean: 平均分
  interval: 95% 置信区间
  scored: 已评测
  status: 状态
  worst_first: 全部用例（最差的在前）
  find_case: 查找用例
  more: 再显示 {count} 个
  frame: 帧
  frames: 帧下标
  hash: 视频 SHA-256
  first_frame: 首帧
  motion: 发生运动的像素比例
  terms: 逐帧数据
  term: 曲线
  command: 在评测目录中运行以下命令即可复算
  copy: 复制
  copied: 已复制
  all_results: 该用例的全部结果
  evidence_file: 证据文件
  no_score: "没有分数：{reason}"
  not_applicable: 不适用
  still: 静止，总分计 0
  different: 起始画面不符，总分计 0
  first_verified: 已与输入图核验一致
  first_inconclusive: 无法判定
  first_different: 是另一幅画面
  film_strip: 帧序列
  organisation: 机构
  link: 链接
  shape: 视频
  shape_text: "{width}×{height}，{fps} fps，{frames} 帧，{seconds} 秒（{count} 个）"
  strengths: 各类用例上的表现
  slice: 类别
  cases: 用例数
  from_overall: 相对其总分
  no_slices: 用例没有风格、环境或场景信息，无法分类统计。
  worst: 最差的用例
  difference: 差值
  won_lost: 胜–负用例数
  ahead: "{one} 领先于 {other}，差距超出噪声范围。"
  tied: "{one} 与 {other} 的差距在噪声范围之内。"
  untested: 两者并非都参与排名，因此不检验它们的差距。
  widest: 差距最大的用例
  alone: 没有其他模型可供对比。
